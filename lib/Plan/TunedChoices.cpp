//===- TunedChoices.cpp - What a tuning file says of a module -------------===//

#include "ConvergentUnroll/Plan/TunedChoices.h"
#include "ConvergentUnroll/Plan/LoopKey.h"
#include "ConvergentUnroll/Plan/LoopMetadata.h"
#include "ConvergentUnroll/Support/Markers.h"
#include "ConvergentUnroll/Tuning/Fingerprint.h"
#include "llvm/IR/Dominators.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace convergent_unroll;

static bool hasLoop(Module &M, StringRef Key) {
  Function *F = M.getFunction(getFunctionOfKey(Key));
  if (!F || F->isDeclaration())
    return false;
  const LoopInfo LI((DominatorTree(*F)));
  return is_contained(make_second_range(computeLoopKeys(*F, LI)), Key);
}

namespace {
class Selector {
public:
  Selector(const TuningFile &Tuning, Module &M, StringRef Arch)
      : Tuning(Tuning), M(M), Arch(Arch), Source(M.getSourceFileName()) {
    if (!sys::fs::make_absolute(Source))
      sys::path::remove_dots(Source, /*remove_dot_dot=*/true);
  }
  TunedChoices run();

private:
  unsigned getFit(const TunedKernel &K) const;
  void selectKernels();
  void selectUnlistedLoops();
  void noteOutdated(StringRef Name, StringRef File);

  const TuningFile &Tuning;
  Module &M;
  StringRef Arch;
  SmallString<128> Source;
  StringMap<const TunedKernel *> Current;
  std::optional<SymbolIndex> Functions;
  TunedChoices Result;
};
} // namespace

/// 0 if \p K is not for this module's code. The entry that fits best applies.
unsigned Selector::getFit(const TunedKernel &K) const {
  const Function *F = M.getFunction(K.Name);
  if (!F || F->isDeclaration())
    return 0;
  if (!K.Fingerprint.empty())
    return K.Fingerprint == getFingerprint(*F) ? UINT_MAX : 0;
  // In format 1 only the keys vouch for the code, and a cap has no key.
  if (!all_of(K.Loops, [&](const TunedLoop &L) { return hasLoop(M, L.Key); }))
    return 0;
  const unsigned Shared = countSharedComponents(K.File, Source);
  return Shared || !K.MaxRegisters ? Shared + 1 : 0;
}

void Selector::noteOutdated(StringRef Name, StringRef File) {
  if (!Functions) {
    Functions.emplace();
    for (const Function &F : M)
      if (!F.isDeclaration())
        Functions->add(F.getName());
  }
  for (const StringRef Symbol :
       Tuning.findSubjects(Name, File, Source, *Functions))
    if (!Current.contains(Symbol))
      Result.Outdated.insert(Symbol.str());
}

void Selector::selectKernels() {
  StringMap<unsigned> BestFits;
  for (const TunedKernel &K : Tuning.Kernels)
    if (const unsigned Fit = isSameArch(K.Arch, Arch) ? getFit(K) : 0;
        Fit > BestFits.lookup(K.Name)) {
      BestFits[K.Name] = Fit;
      Current[K.Name] = &K;
    }

  for (const TunedKernel &K : Tuning.Kernels) {
    if (!isSameArch(K.Arch, Arch) || !K.hasChoices())
      continue;
    if (Current.lookup(K.Name) != &K) {
      noteOutdated(K.Name, K.File);
      continue;
    }
    if (!K.Options.empty()) {
      Result.OnlyForLauncher.insert(K.Name);
      continue;
    }
    Result.RegisterCaps[K.Name] = K.MaxRegisters;
    if (!K.Facts.empty())
      Result.Expectations.push_back({K.Name, {K.Facts.begin(), K.Facts.end()}});
    for (const TunedLoop &Loop : K.Loops)
      if (Loop.Choice)
        Result.ByKernel[K.Name][Loop.Key] = *Loop.Choice;
  }
}

void Selector::selectUnlistedLoops() {
  StringMap<unsigned> BestFits;
  for (const UnlistedLoop &Loop : Tuning.Loops) {
    if (!isSameArch(Loop.Arch, Arch))
      continue;
    const unsigned Fit = countSharedComponents(Loop.File, Source) + 1;
    if (!hasLoop(M, Loop.Key)) {
      noteOutdated(getFunctionOfKey(Loop.Key), Loop.File);
    } else if (Fit > BestFits.lookup(Loop.Key)) {
      BestFits[Loop.Key] = Fit;
      Result.Loops[Loop.Key] = Loop.Choice;
    }
  }
}

TunedChoices Selector::run() {
  selectKernels();
  selectUnlistedLoops();
  return std::move(Result);
}

TunedChoices convergent_unroll::selectChoices(const TuningFile &Tuning,
                                              Module &M) {
  for (const Function &F : M)
    if (!F.isDeclaration() && F.hasFnAttribute("target-cpu"))
      return Selector(Tuning, M,
                      F.getFnAttribute("target-cpu").getValueAsString())
          .run();
  return {};
}

void convergent_unroll::setTunedChoice(Loop &L, LoopChoice Choice) {
  LLVMContext &Context = L.getHeader()->getContext();
  MDNode *Property =
      MDNode::get(Context, {MDString::get(Context, marker::Tuned),
                            MDString::get(Context, formatChoice(Choice))});
  L.setLoopID(makePostTransformationMetadata(Context, L.getLoopID(),
                                             {marker::Tuned}, Property));
}

std::optional<LoopChoice> convergent_unroll::getTunedChoice(const Loop &L) {
  const MDNode *Property = findLoopProperty(L.getLoopID(), marker::Tuned);
  const auto *Text = Property && Property->getNumOperands() == 2
                         ? dyn_cast_or_null<MDString>(Property->getOperand(1))
                         : nullptr;
  return Text ? parseChoice(Text->getString()) : std::nullopt;
}
