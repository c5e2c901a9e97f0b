//===- EarlyUnroll.cpp - Gets ahead of LLVM's early unroller --------------===//
//
// That unroller answers a count that does not divide a convergent loop's trip
// count by unrolling it completely, and it peels. Loops that should unroll
// completely must do so here, since SROA is about to put arrays in registers.
// The others wait: inlining may yet show their trip counts to be uniform.
//
//===----------------------------------------------------------------------===//

#include "ConvergentUnroll/Analysis/Memory/Annotations.h"
#include "ConvergentUnroll/Analysis/Threads/CallSites.h"
#include "ConvergentUnroll/Analysis/Threads/OperationInfo.h"
#include "ConvergentUnroll/Analysis/TripCount/ConstantTrips.h"
#include "ConvergentUnroll/Plan/Automatic.h"
#include "ConvergentUnroll/Plan/LoopPlanner.h"
#include "ConvergentUnroll/Plan/RegisterCap.h"
#include "ConvergentUnroll/Support/Versions.h"
#include "ConvergentUnroll/Transforms/Unroll/CompleteUnroll.h"
#include "ConvergentUnroll/Transforms/Unroll/Protections.h"
#include "ConvergentUnroll/Transforms/UnrollPasses.h"

using namespace llvm;
using namespace convergent_unroll;

/// Whether \p L has only a bound, which the complete unrolling of an outer loop
/// may turn into a count, as in `for (j = 0; j < i; ++j)`.
static bool shouldWaitForOuterLoop(Loop &L, Requests &Asked,
                                   UnrollLimits &Limit, ScalarEvolution &SE) {
  if (getConstantTrips(L, SE).Counted)
    return false;
  for (Loop *Outer = L.getParentLoop(); Outer; Outer = Outer->getParentLoop())
    if (auto Request = Asked.get(*Outer);
        Request && Limit.getCompleteCount(*Outer, *Request))
      return true;
  return false;
}

/// SCCP drops the metadata of a branch that it folds, and with it the loop's
/// request and key.
static PreservedAnalyses rescueLoopID(Loop &L,
                                      LoopStandardAnalysisResults &AR) {
  BasicBlock *Latch = L.getLoopLatch();
  auto *Repeat = Latch ? dyn_cast<BranchInst>(Latch->getTerminator()) : nullptr;
  if (!Repeat || !Repeat->isConditional() ||
      !isa<Constant>(Repeat->getCondition()))
    return PreservedAnalyses::all();
  AR.SE.forgetLoop(&L);
  splitLatch(L, AR.DT, AR.LI);
  return getLoopPassPreservedAnalyses();
}

/// Whether the copies of \p L could cost a launch that stock LLVM's code has,
/// with no cap to win it back. They must then wait for the late pass, which can
/// leave the loop rolled.
static bool risksLaunch(const Loop &L, ModuleContext Context,
                        ScalarEvolution &SE) {
  return !getConstantTrips(L, SE).Counted &&
         any_of(findUsingFunctions(*L.getHeader()->getParent()),
                [&](Function *F) {
                  return Context.Ops.getTarget(*F).isKernel() &&
                         !canBeKeptLaunching(*F, Context);
                });
}

static void replaceWithCopies(Loop &L, LoopPlan &Plan, OperationInfo &Ops,
                              LoopStandardAnalysisResults &AR,
                              LPMUpdater &Updater) {
  Loop *Parent = L.getParentLoop();
  const std::vector<Loop *> &Siblings =
      Parent ? Parent->getSubLoops() : AR.LI.getTopLevelLoops();
  bool HasInnerLoops = !L.isInnermost();
  SmallPtrSet<Loop *, 4> Old;
  if (HasInnerLoops)
    Old.insert(Siblings.begin(), Siblings.end());

  std::string Name = L.getName().str();
  unrollCompletely(L, Plan, {Ops, AR.LI, AR.SE, AR.DT, AR.AC, AR.TTI, &AR.AA});
  if (!Plan.unrolls())
    return;
  // The copies of the inner loops may have constant trip counts now.
  if (HasInnerLoops)
    Updater.addSiblingLoops(to_vector(make_filter_range(
        Siblings, [&](Loop *Sibling) { return !Old.contains(Sibling); })));
  Updater.markLoopAsDeleted(L, Name);
}

static PreservedAnalyses unrollIfChosen(Loop &L, UnrollLimits &Limit,
                                        ModuleContext Context,
                                        RemarkWriter &Remarks,
                                        LoopStandardAnalysisResults &AR,
                                        LPMUpdater &Updater) {
  std::optional<Gain> Why =
      chooseCompleteUnrolling(L, Context, Limit, AR.LI, AR.SE);
  if (!Why)
    return rescueLoopID(L, AR);
  OperationInfo &Ops = Context.Ops;
  std::optional<LoopPlan> Plan = planCompleteUnrolling(
      L,
      {UnrollRequest::Full, 0, /*BatchLoads=*/false, UnrollRequest::CostModel},
      Limit, Ops);
  if (!Plan)
    return PreservedAnalyses::all();
  LoopLabel Label(L, 0);
  replaceWithCopies(L, *Plan, Ops, AR, Updater);
  Remarks.report(Label, {*Plan, Plan->unrolls() ? Why : std::nullopt}, Ops);
  return getLoopPassPreservedAnalyses();
}

PreservedAnalyses EarlyUnrollPass::run(Loop &L, LoopAnalysisManager &,
                                       LoopStandardAnalysisResults &AR,
                                       LPMUpdater &Updater) {
  dropInheritedRequest(L);
  ModuleContext Context = Setup.getContext(*L.getHeader()->getModule());
  const auto &[Options, Asked, Ops] = Context;
  // IndVars has just run, and may have found a count for LLVM's unroller.
  if (Function &F = *L.getHeader()->getParent(); getVersionNumber(F)) {
    protectVersion(F, Ops);
    protectLoopOfVersion(L, AR.SE, Ops);
  }
  UnrollLimits Limit(Context, AR.LI, AR.SE, AR.AC, AR.TTI);
  std::optional<UnrollRequest> Request = Asked.get(L);
  // LLVM's unroller would lose an ivdep promise, with or without a pragma.
  bool KeepsPromise = hasIvdep(L) && isOurs(L);
  if (!Request && KeepsPromise &&
      hasUnrollTransformation(&L) == TM_Unspecified &&
      Limit.isSmallAndCounted(L))
    Request = UnrollRequest{UnrollRequest::Bare};
  if (!Request && Options.Automatic && isOpenToChoice(L))
    return unrollIfChosen(L, Limit, Context, Remarks, AR, Updater);
  if (!Request)
    return Options.ListLoops ? rescueLoopID(L, AR) : PreservedAnalyses::all();
  bool IsAsStock = !KeepsPromise && Limit.stockUnrollsCompletely(L, *Request);
  if (IsAsStock && !isDeferred(L)) {
    Remarks.reportLeftToLLVM(LoopLabel(L, 0),
                             getConstantTrips(L, AR.SE).Counted -
                                 !L.isLoopExiting(L.getLoopLatch()));
    return PreservedAnalyses::all();
  }

  unsigned Copies = Limit.getCompleteCount(L, *Request);
  // GVN can take minutes over a huge body: let it go first, arrays permitting.
  bool IsBetterLate = Request->What == UnrollRequest::Bare &&
                      !Limit.fitsPragmaThreshold(L, Copies) &&
                      !indexesPrivateArray(L);
  Request->BatchLoads &=
      !IsAsStock && Options.batchesLoadsIn(*L.getHeader()->getParent());
  std::optional<LoopPlan> Plan;
  if (Copies && !IsBetterLate &&
      !shouldWaitForOuterLoop(L, Asked, Limit, AR.SE) &&
      !risksLaunch(L, Context, AR.SE))
    Plan = planCompleteUnrolling(L, *Request, Limit, Ops);
  if (!Plan) {
    if (!isDeferred(L))
      deferRequest(L, *Request);
    return rescueLoopID(L, AR);
  }
  LoopLabel Label(L, 0);
  replaceWithCopies(L, *Plan, Ops, AR, Updater);
  Remarks.report(Label, *Plan, Ops);
  return getLoopPassPreservedAnalyses();
}
