//===- Assemble.cpp - Assembles the swapped kernels -----------------------===//
//
// A launch that worked with nvcc's kernel must work with ours, so ours may not
// take more registers or shared memory where that could stop one.
//
//===----------------------------------------------------------------------===//

#include "ConvergentUnroll/Target/Occupancy.h"
#include "Swap.h"
#include "common/Clang/Ptxas.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::launcher;
using namespace convergent_unroll::tools;

static Error writeText(StringRef Path, StringRef Text) {
  return writeFile(Path, [&](raw_ostream &OS) { OS << Text; });
}

static bool mentions(const Replacement &R, StringRef Text) {
  const auto HasIt = [&](const PtxItem *Item) {
    return Item->Text.contains(Text);
  };
  return HasIt(R.Ours) || any_of(R.Private, HasIt) ||
         any_of(R.ForMisses, HasIt);
}

/// A grid that synchronises must be resident all at once. The driver tells it
/// where to meet in these registers.
static bool synchronisesGrid(const Replacement &R) {
  return mentions(R, "%envreg");
}

/// Static shared memory counts against the limit on the dynamic.
static bool takesDynamicShared(const Replacement &R) {
  const auto IsDynamic = [](const PtxItem *Item) {
    return Item->isExternal() && Item->Text.contains(".shared");
  };
  return any_of(R.Private, IsDynamic) ||
         any_of(make_second_range(R.Shared), IsDynamic);
}

/// The most registers with which each launch of nvcc's kernel still works.
static unsigned getRegisterLimit(const Replacement &R, unsigned OfNvcc) {
  if (synchronisesGrid(R))
    return alignTo(OfNvcc, 8);
  // ptxas itself keeps to launch bounds.
  const auto Directives = R.Theirs->getDirectives();
  if (Directives.count(".maxntid") || Directives.count(".reqntid"))
    return UINT_MAX;
  return Multiprocessor::getRegistersThatFit(
      Multiprocessor::getLargestBlock(OfNvcc) / Multiprocessor::WarpSize);
}

static bool mayStopLaunches(const Replacement &R, const PtxasResult &Ours) {
  return synchronisesGrid(R) || (Ours.SharedBytes && takesDynamicShared(R)) ||
         Ours.Registers > getRegisterLimit(R, /*OfNvcc=*/1);
}

/// Makes \p Image, and gives its PTX in \p Text. Says whether any kernel in it
/// is ours.
Expected<bool> Swap::assemble(Job J, const Cubin &Image, std::string &Text) {
  J.Arch = Image.Arch;
  J.PtxasFlags = Image.Flags;
  const std::string Ptx = Files.create("ptx");
  const std::string Made = Files.create("cubin");
  std::vector<Replacement> Kept = Replacements;
  std::optional<PtxasResults> OfNvcc;
  for (bool HasChanged = true; HasChanged;) {
    if (Kept.empty())
      return false;
    Text = Joiner->splice(Kept);
    PtxasResults Ours;
    if (Error Err = writeText(Ptx, Text))
      return Err;
    if (Error Err = tools::assemble(J, Ptx, Made).moveInto(Ours))
      return Err;

    HasChanged = false;
    std::vector<Replacement> Next;
    for (Replacement &R : Kept) {
      const PtxasResult Mine = Ours.lookup(R.Theirs->Name);
      if (!mayStopLaunches(R, Mine)) {
        Next.push_back(R);
        continue;
      }
      if (!OfNvcc)
        if (Error Err = tools::assemble(J, Code.Path, Files.create("cubin"))
                            .moveInto(OfNvcc))
          return Err;
      const PtxasResult Theirs = OfNvcc->lookup(R.Theirs->Name);
      const unsigned Limit = getRegisterLimit(R, Theirs.Registers);
      const bool NeedsMoreShared =
          Mine.SharedBytes > Theirs.SharedBytes &&
          (takesDynamicShared(R) || synchronisesGrid(R));
      // A cap would make other code than the tuner has measured.
      const bool CanCap = !Tuning && R.MaxRegisters != Limit &&
                          !R.Theirs->getDirectives().count(".maxnreg");
      HasChanged |= NeedsMoreShared || Mine.Registers > Limit;
      if (NeedsMoreShared || (Mine.Registers > Limit && !CanCap)) {
        record(*R.Theirs, Image.Arch,
               Twine("it needs more ") +
                   (NeedsMoreShared ? "shared memory" : "registers") +
                   " than nvcc's, so a launch could fail");
        continue;
      }
      if (Mine.Registers > Limit)
        R.MaxRegisters = Limit;
      Next.push_back(R);
    }
    Kept = std::move(Next);
  }

  if (!Image.Path.empty()) {
    auto Contents = readFile(Made);
    if (Error Err = Contents ? writeText(Image.Path, (*Contents)->getBuffer())
                             : Contents.takeError())
      return Err;
  }
  for (const Replacement &R : Kept)
    record(*R.Theirs, Image.Arch, "");
  return true;
}

bool Swap::install(const Job &J) {
  std::vector<Cubin> Images;
  copy_if(Code.Cubins, std::back_inserter(Images), [&](const Cubin &Image) {
    return !Tuning || isSameArch(Image.Arch, Code.Arch);
  });
  // PTX for later cards is checked on the oldest card that can run it.
  const bool SwapsPtx = Code.IsEmbedded && !Tuning;
  if (SwapsPtx && none_of(Images, [&](const Cubin &Image) {
        return Image.Arch == Code.Arch;
      }))
    Images.push_back({"", Code.Arch, J.PtxasFlags});
  // That image comes last, since the others need nvcc's PTX as it is.
  std::stable_partition(Images.begin(), Images.end(), [&](const Cubin &Image) {
    return Image.Arch != Code.Arch;
  });

  bool HasSwapped = false;
  for (const Cubin &Image : Images) {
    std::string Text;
    bool HasOurs = false;
    Error Err = assemble(J, Image, Text).moveInto(HasOurs);
    if (!Err && HasOurs && SwapsPtx && &Image == &Images.back())
      Err = writeText(Code.Path, Text);
    HasSwapped |= HasOurs;
    if (Err) {
      const std::string Problem = toString(std::move(Err));
      for (const Replacement &R : Replacements)
        record(*R.Theirs, Image.Arch, Problem);
    }
  }
  return HasSwapped;
}
