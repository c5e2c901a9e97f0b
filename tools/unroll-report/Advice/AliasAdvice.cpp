//===- AliasAdvice.cpp - Where a missing restrict costs time --------------===//
//
// Nearly every kernel has arguments that may overlap, and mostly that is free.
// It costs in a loop that has to repeat an access to one address, and in an
// unrolled loop, where each copy's loads wait for the copy before to store.
//
//===----------------------------------------------------------------------===//

#include "Advice.h"
#include "ConvergentUnroll/Analysis/Memory/Annotations.h"
#include "unroll-report/Model/AccessSites.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::report;

namespace {
/// A load and a store through two arguments that may overlap.
struct Overlap {
  const Value *Loaded;
  const Value *Stored;
  /// Whether one of them is to the same address in every iteration.
  bool Repeats;
};
} // namespace

static std::optional<Overlap> findOverlap(const Loop &L, const Target &T,
                                          AAResults &AA) {
  // One access of each kind stands for an argument, and one that repeats wins.
  SmallMapVector<const Value *, AccessSite, 4> Loads;
  SmallMapVector<const Value *, AccessSite, 4> Stores;
  for (BasicBlock *BB : L.blocks())
    for (Instruction &I : *BB) {
      // Nothing moves across a barrier or an unknown call in any case.
      if (isa<CallBase>(I) && I.mayWriteToMemory() && !I.isDroppable())
        return std::nullopt;
      for (const AccessSite &Site : getAccessSites(I, T)) {
        const auto *Array =
            dyn_cast_or_null<Argument>(findAccessedObject(*Site.Pointer));
        if (!Array || Array->hasNoAliasAttr() || Array->hasByValAttr() ||
            I.isAtomic() || I.isVolatile())
          continue;
        auto &Sites = Site.Kind == AccessKind::Load ? Loads : Stores;
        if (!Sites.contains(Array) || L.isLoopInvariant(Site.Pointer))
          Sites[Array] = Site;
      }
    }

  std::optional<Overlap> Found;
  for (const auto &[Loaded, Load] : Loads)
    for (const auto &[Stored, Store] : Stores)
      if (Loaded != Stored && !(Found && Found->Repeats) &&
          !AA.isNoAlias(Load.getLocation(), Store.getLocation()))
        Found = {Loaded, Stored,
                 L.isLoopInvariant(Load.Pointer) ||
                     L.isLoopInvariant(Store.Pointer)};
  return Found;
}

void report::adviseOnAliasing(Function &F, const Target &T,
                              FunctionAnalysisManager &FAM,
                              const Locator &Places, Kernel &K) {
  for (const Loop *L : FAM.getResult<LoopAnalysis>(F).getLoopsInPreorder()) {
    const Location Where = Places.locate(L->getStartLoc());
    const auto Row =
        find_if(K.Loops, [&](const LoopRow &R) { return R.Where == Where; });
    if (!L->isInnermost() || Row == K.Loops.end() || hasIvdep(*L))
      continue;
    const std::optional<Overlap> Found =
        findOverlap(*L, T, FAM.getResult<AAManager>(F));
    // On an FPGA every loop's iterations overlap, as an unrolled loop's do.
    if (!Found || (!Found->Repeats && Row->Applied.Copies <= 1U && K.Model))
      continue;
    Suggestion &S = K.Suggestions.emplace_back();
    S.Kind = SuggestionKind::Restrict;
    S.Where = Where;
    S.Keys = Row->Keys;
    S.Object = getObjectName(Found->Stored);
    S.Weight = Found->Repeats ? 2 : 1;
    const std::string Loaded = nameObject(Found->Loaded);
    const std::string Stored = nameObject(Found->Stored);
    S.Reason = formatv("{0} may overlap {1}, so {2}", Stored, Loaded,
                       Found->Repeats
                           ? "the loop cannot keep an element in a register"
                           : "each iteration's loads wait for the last store");
    const bool IsOpenCL = F.getParent()->getNamedMetadata("opencl.ocl.version");
    S.Change = formatv("if they never overlap, declare {0} and {1} {2}", Stored,
                       Loaded, IsOpenCL ? "restrict" : "__restrict__");
    return;
  }
}
