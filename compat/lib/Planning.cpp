//===- Planning.cpp - 0.1's plans, remarks and passes ---------------------===//

#include "ConvergentUnroll/Compat/Passes.h"
#include "ConvergentUnroll/Transforms/Plan/Lookahead.h"
#include "ConvergentUnroll/Transforms/Plan/LoopPlanner.h"
#include "ConvergentUnroll/Transforms/Plan/RemainderPlanner.h"

using namespace llvm;
using namespace convergent_unroll;

LoopPlan convergent_unroll::toLoopPlan(const UnrollPlan &Plan) {
  LoopPlan New(Plan.Request);
  New.Shape = Plan.Shape;
  New.Count = Plan.Count;
  // The only reason that a rewrite looks at.
  if (Plan.Request.Count == 1)
    New.Why = Reason::CountOfOne;
  New.Exits = Plan.Gates;
  New.Guard.ByVote = Plan.Agrees == Agreement::ByVote;
  New.Tied.Ties = Plan.Ties;
  return New;
}

static Agreement getAgreement(const LoopPlan &Plan) {
  if (Plan.Guard.ByVote)
    return Agreement::ByVote;
  if (Plan.Why == Reason::BlockBound)
    return Agreement::ByBlockBound;
  return Plan.Why == Reason::SameIfWarpsFitRows ? Agreement::IfWarpsFitRows
                                                : Agreement::Given;
}

static UnrollPlan toUnrollPlan(const LoopPlan &Plan, OperationInfo &Ops) {
  PlanText Text(Plan, Ops);
  UnrollPlan Old(Plan.Request);
  Old.decide(Plan.Shape, Plan.Count, Text.Reason);
  Old.Gates = Plan.Exits;
  for (const GuardTest &Test : Plan.Guard.Tests)
    Old.Probes.push_back(Test.Counter);
  Old.Agrees = getAgreement(Plan);
  Old.Ties = Plan.Tied.Ties;
  Old.Cure = Text.Cure;
  Old.Obstacle = Text.Obstacle;
  return Old;
}

/// Planning a guard reads the block's size before the loop. An UnrollPlan does
/// not refer to those reads, so they go again.
static UnrollPlan planWithoutTrace(OperationInfo &Ops,
                                   function_ref<LoopPlan(Hoisting &)> Make) {
  Hoisting Preheaders;
  UnrollPlan Plan = toUnrollPlan(Make(Preheaders), Ops);
  Preheaders.eraseUnusedReads();
  return Plan;
}

UnrollPlan convergent_unroll::planLoop(Loop &L, UnrollRequest Request,
                                       Settings &Options, ModuleFacts &Facts) {
  // makePlan() is for loops that remain.
  UnrollPlan Plan(Request);
  Plan.Ties = Facts.Ops.getScope(L).Ties;
  if (Limits(Options, *L.getHeader()->getParent(), Facts.FAM).decide(L, Plan))
    return Plan;
  return planWithoutTrace(Facts.Ops, [&](Hoisting &Preheaders) {
    return makePlan(L, Request, {Options, Facts, Preheaders});
  });
}

void convergent_unroll::planRemainder(Loop &L, ArrayRef<LoopExit> Exits,
                                      LoopScope Tied, UnrollPlan &Plan,
                                      ModuleFacts &Facts) {
  Plan = planWithoutTrace(Facts.Ops, [&](Hoisting &Preheaders) {
    LoopPlan New = toLoopPlan(Plan);
    New.Tied = Tied;
    planGuard(L, Exits, New, Facts, Preheaders);
    return New;
  });
}

void convergent_unroll::refuseIrreducible(UnrollPlan &Plan) {
  OperationInfo Ops;
  PlanText Text(toLoopPlan(Plan).refuse(Reason::Irreducible), Ops);
  Plan.refuse(Text.Reason, Text.Cure);
}

bool Limits::decide(Loop &L, UnrollPlan &Plan) {
  LoopPlan New = toLoopPlan(Plan);
  if (!UnrollLimits::decide(L, New))
    return false;
  OperationInfo Ops;
  Plan = toUnrollPlan(New, Ops);
  return true;
}

SmallVector<ProbeSet, 3> convergent_unroll::findProbes(const Loop &L,
                                                       const LoopExit &Exit,
                                                       unsigned Count,
                                                       ScalarEvolution &SE) {
  return findLookaheads(L, Exit, Count, SE);
}

std::optional<Probe> convergent_unroll::findCountProbe(const Loop &L,
                                                       const LoopExit &Exit,
                                                       ScalarEvolution &SE) {
  return findLookaheadByCount(L, Exit, SE);
}

void convergent_unroll::hoistBuiltIns(Loop &L, LoopInfo &LI,
                                      OperationInfo &Ops) {
  Hoisting Preheaders;
  Preheaders.tryBuiltIns(L, LI, Ops);
  Preheaders.undo();
  Preheaders.commit();
}

void convergent_unroll::hoistLoadedBounds(ArrayRef<Function *> Functions,
                                          Settings &Options,
                                          FunctionAnalysisManager &FAM) {
  for (Hoisting &Preheaders : tryHoisting(
           Functions,
           [&](const Loop &L) { return Options.getRequest(L).has_value(); },
           FAM)) {
    Preheaders.undo();
    Preheaders.commit();
  }
}

void Reporter::report(const LoopLabel &Label, const UnrollPlan &Plan,
                      StringRef Batching) {
  PlanText Text;
  Text.Reason = Plan.Reason;
  Text.Cure = Plan.Cure;
  Text.Batching = Batching;
  Text.Obstacle = Plan.Obstacle;
  Writer.report(Label, toLoopPlan(Plan), Text);
}

void convergent_unroll::shield(Loop &L, UnrollRequest Request) {
  deferRequest(L, Request);
}

bool convergent_unroll::isShielded(const Loop &L) { return isDeferred(L); }

PreservedAnalyses ShieldPass::run(Loop &L, LoopAnalysisManager &LAM,
                                  LoopStandardAnalysisResults &AR,
                                  LPMUpdater &Updater) {
  EarlyUnrollPass Pass{{}, Options, std::move(Remarks.Writer)};
  PreservedAnalyses Preserved = Pass.run(L, LAM, AR, Updater);
  Remarks.Writer = std::move(Pass.Remarks);
  return Preserved;
}

PreservedAnalyses ReleasePass::run(Function &F,
                                   FunctionAnalysisManager &FAM) const {
  return FinishLoopsPass{{}, PreparesCodeGen}.run(F, FAM);
}
