//===- Splice.cpp - Puts our kernels into nvcc's PTX ----------------------===//

#include "Splice.h"
#include "TwoBodies.h"
#include "common/Ptx/KernelPtx.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::tools;

/// Takes a directive such as `.file 3`, and gives its number.
static std::optional<unsigned> consumeNumbered(StringRef &Line,
                                               StringRef Directive) {
  auto [Word, Rest] = getToken(Line, " \t");
  unsigned Number = 0;
  Rest = Rest.ltrim();
  if (Word != Directive || Rest.consumeInteger(10, Number))
    return std::nullopt;
  Line = Rest;
  return Number;
}

static unsigned getLastFileNumber(const PtxModule &M) {
  unsigned Last = 0;
  for (const PtxItem &Item : M.getItems())
    if (StringRef Text = Item.Text; Item.What == PtxItem::Directive)
      Last = std::max(Last, consumeNumbered(Text, ".file").value_or(0));
  return Last;
}

namespace {
/// Code from one of our modules, on its way into nvcc's.
struct Import {
  /// Keeps its names and the numbers of its source files apart from all others.
  std::string Prefix;
  unsigned FirstFile = 0;
  StringMap<std::string> NewNames;
  StringSet<> Private;

  std::string translate(StringRef Code) const;
};
} // namespace

std::string Import::translate(StringRef Code) const {
  const std::string Renamed = renamePtx(Code, [&](StringRef Name) {
    const auto Found = NewNames.find(Name);
    return Found == NewNames.end() ? Name.str() : Found->second;
  });
  std::string Result;
  for (StringRef Line : split(Renamed, '\n')) {
    // These labels, and the rest of a .loc, are for sections that stay behind.
    if (Line.trim().empty() || Line.starts_with("$L__func_") ||
        Line.starts_with("$L__tmp"))
      continue;
    if (const auto File = consumeNumbered(Line, ".loc"))
      Result +=
          "\t.loc " + utostr(FirstFile + *File) + Line.split(',').first.str();
    else
      Result += Line.rtrim();
    Result += '\n';
  }
  return Result;
}

static StringRef withoutLinkage(const PtxItem &Item) {
  const auto [First, Rest] = getToken(Item.Text);
  const bool IsDynamicShared =
      Item.isExternal() && Item.Text.contains(".shared");
  return is_contained({".visible", ".weak", ".common", ".extern"}, First) &&
                 !IsDynamicShared
             ? Rest.ltrim()
             : Item.Text;
}

std::vector<std::string> tools::getFlagsToSpliceVersion() {
  return {"-mllvm",
          "-convergent-unroll-miss-asm=bra.uni " + MissLabel.str() + ";"};
}

std::string Splicer::splice(ArrayRef<Replacement> Replacements) const {
  // From the start of a range of nvcc's text to its length and its new text.
  std::map<size_t, std::pair<size_t, std::string>> Edits;
  const auto Replace = [&](StringRef Range, std::string Text) {
    Edits[Nvcc.getOffset(Range)] = {Range.size(), std::move(Text)};
  };

  MapVector<const PtxModule *, Import> Imports;
  std::map<const PtxItem *, uint64_t> Alignments;
  unsigned Files = getLastFileNumber(Nvcc);
  const char *FirstKernel = Replacements.front().Theirs->Text.data();
  for (const Replacement &R : Replacements) {
    FirstKernel = std::min(FirstKernel, R.Theirs->Text.data());
    Import &I = Imports[R.From];
    if (I.Prefix.empty()) {
      I.Prefix = "$unroll" + utostr(Imports.size()) + "$";
      I.FirstFile = std::exchange(Files, Files + getLastFileNumber(*R.From));
    }
    for (const auto &[Name, Theirs] : R.Shared) {
      I.NewNames[Name] = Theirs->Name;
      Alignments[Theirs] =
          std::max(Alignments[Theirs],
                   PtxStorage::parse(R.From->find(Name)->Text).Alignment);
    }
    for (const PtxItem *Item : R.Private) {
      I.Private.insert(Item->Name);
      if (Item->What == PtxItem::Variable || !Item->Body.empty())
        I.NewNames[Item->Name] = I.Prefix + Item->Name.str();
    }
    for (const auto [Mine, Theirs] :
         zip(R.Ours->getParameters(), R.Theirs->getParameters()))
      I.NewNames[Mine.Name] = Theirs.Name;
  }

  // LLVM may have aligned a variable further, for wider loads.
  for (const auto &[Variable, Alignment] : Alignments)
    if (Alignment > PtxStorage::parse(Variable->Text).Alignment)
      Replace(getToken(Variable->Text.split(".align").second).first,
              utostr(Alignment));
  for (const Replacement &R : Replacements) {
    const Import &I = Imports[R.From];
    std::string Body = I.translate(R.Ours->Body);
    if (!R.ForMisses.empty()) {
      std::vector<std::string> Variables;
      for (const PtxItem *Item : R.Private)
        if (Item->What == PtxItem::Variable)
          Variables.push_back(I.translate(withoutLinkage(*Item)));
      Body = joinBodies(Body, R.Theirs->Body, Variables);
    }
    Replace(R.Theirs->Body,
            (R.MaxRegisters ? getCapDirective(R.MaxRegisters) : "") + Body);
  }

  std::string Support, FileNames;
  StringSet<> SystemCalls;
  for (const auto &[From, I] : Imports)
    for (const PtxItem &Item : From->getItems()) {
      StringRef Text = Item.Text;
      if (const auto File = consumeNumbered(Text, ".file"))
        FileNames +=
            "\t.file " + utostr(I.FirstFile + *File) + Text.str() + "\n";
      else if (!I.Private.contains(Item.Name))
        continue;
      else if (I.NewNames.contains(Item.Name))
        Support += I.translate(withoutLinkage(Item));
      else if (!Nvcc.find(Item.Name) && SystemCalls.insert(Item.Name).second)
        Support += Item.Text.str() + '\n';
    }
  Replace(StringRef(FirstKernel, 0), Support);

  std::string Result;
  size_t Copied = 0;
  for (const auto &[Start, Edit] : Edits) {
    Result += Nvcc.getText().slice(Copied, Start);
    Result += Edit.second;
    Copied = Start + Edit.first;
  }
  return Result + Nvcc.getText().substr(Copied).str() + FileNames;
}
