//===- Overrides.cpp - Counts from the command line -----------------------===//

#include "ConvergentUnroll/Plan/Overrides.h"
#include "ConvergentUnroll/Analysis/SourceNames.h"
#include "ConvergentUnroll/Plan/LoopKey.h"
#include "ConvergentUnroll/Support/Versions.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace convergent_unroll;

Expected<Override> Override::parse(StringRef Text) {
  Override Result;
  Result.Text = Text.str();
  auto [Where, What] = Text.rsplit('=');
  std::optional<LoopChoice> Choice = parseChoice(What);
  if (!Choice)
    return createStringError(
        "'" + Text +
        "' does not end in =N with a count of 1 or more, or in =full");
  Result.Choice = *Choice;

  auto TakeNumber = [&, &Where = Where](char Separator, unsigned &Number) {
    auto [Name, Digits] = Where.rsplit(Separator);
    if (!Digits.getAsInteger(10, Number) && Number != 0)
      Where = Name;
  };
  TakeNumber('/', Result.Version);
  TakeNumber(':', Result.Line);
  if (!Result.Line)
    TakeNumber('#', Result.Ordinal);
  if (Where.empty())
    return createStringError("'" + Text +
                             "' is not FILE:LINE=N, KERNEL=N or KERNEL#LOOP=N");
  Result.Name = Where.str();
  return Result;
}

/// Whether \p Name is the path of \p Location, or its last components.
static bool isInFile(const DILocation &Location, StringRef Name) {
  SmallString<128> Path(Location.getFilename()), Tail(Name);
  if (sys::path::is_relative(Path))
    (Path = Location.getDirectory()) += ("/" + Location.getFilename()).str();
  sys::path::remove_dots(Path);
  sys::path::remove_dots(Tail);
  return Path == Tail || Path.ends_with(("/" + Tail).str());
}

static std::string getIndexName(StringRef Name, unsigned Line,
                                unsigned Ordinal) {
  if (Line)
    return ":" + utostr(Line);
  return Ordinal ? Name.str() + "#" + utostr(Ordinal) : Name.str();
}

OverrideTable::OverrideTable(std::vector<Override> All)
    : Overrides(std::move(All)), Matched(Overrides.size()) {
  for (auto [Position, O] : enumerate(Overrides)) {
    Index[getIndexName(O.Name, O.Line, O.Ordinal)].push_back(Position);
    NamesLines |= O.Line != 0;
    if (!O.Line && !isLoopKey(O.Name))
      CountsForFunctions.insert(O.Choice.Count);
  }
}

/// The last of the overrides under \p Names that \p Applies accepts. One for \p
/// Version wins over one for all the code.
const Override *
OverrideTable::findLast(ArrayRef<std::string> Names, unsigned Version,
                        function_ref<bool(const Override &)> Applies) {
  const Override *Last = nullptr;
  for (StringRef Name : Names) {
    for (unsigned Position : Index.lookup(Name)) {
      const Override &O = Overrides[Position];
      if ((O.Version && O.Version != Version) || !Applies(O))
        continue;
      Matched[Position] = true;
      if (!Last || std::pair(Last->Version, Last) < std::pair(O.Version, &O))
        Last = &O;
    }
  }
  return Last;
}

const Override *OverrideTable::find(const Loop &L,
                                    std::optional<UnrollRequest> Pragma,
                                    unsigned Ordinal) {
  if (empty())
    return nullptr;
  const Function &F = *L.getHeader()->getParent();
  const DILocation *Start = L.getStartLoc();
  SmallVector<std::string, 2> Function{getWrittenName(F).str(),
                                       getSourceName(F)};
  SmallVector<std::string, 4> Loop{getLoopKey(L.getLoopID()).str()};
  if (Start)
    Loop.push_back(getIndexName("", Start->getLine(), 0));
  if (Pragma && Ordinal)
    for (StringRef Name : Function)
      Loop.push_back(getIndexName(Name, 0, Ordinal));

  const Override *OfLoop =
      findLast(Loop, getVersionNumber(F), [&](const Override &O) {
        return !O.Line || isInFile(*Start, O.Name);
      });
  // Bare pragmas that unroll completely keep arrays in registers: leave them.
  const Override *OfFunction =
      findLast(Function, getVersionNumber(F), [&](const Override &) {
        return Pragma && (Pragma->What == UnrollRequest::Counted || Ordinal);
      });
  return OfLoop ? OfLoop : OfFunction;
}

void OverrideTable::warnOfUnused(const Module &M) {
  auto Defined =
      find_if(M, [](const Function &F) { return !F.isDeclaration(); });
  // The host half of a CUDA file gets the same options and has none of the
  // loops.
  if (Defined == M.end() || !Target::isDevice(M))
    return;
  for (auto [Position, O] : enumerate(Overrides)) {
    if (Matched[Position])
      continue;
    Matched[Position] = true;
    StringRef Cure = "name a function that has a loop with an unroll pragma";
    if (isLoopKey(O.Name))
      Cure = "the loop may have changed: -convergent-unroll-list-loops gives "
             "its key";
    else if (O.Line && !Defined->getSubprogram())
      Cure = "FILE:LINE needs locations: use convergent-unroll.cfg or -g";
    else if (O.Line)
      Cure = "name the line on which the loop statement starts";
    warn(*Defined, "UnusedOverride",
         "the override '" + O.Text + "' matches no loop (" + Cure + ")");
  }
}
