//===- Rewriting.cpp - 0.1's rewrite of whole loops -----------------------===//

#include "ConvergentUnroll/Compat/Rewriting.h"
#include "ConvergentUnroll/Compat/Batching.h"
#include "ConvergentUnroll/Transforms/Batching/BatchPlanner.h"
#include "ConvergentUnroll/Transforms/Batching/LoadAhead.h"
#include "ConvergentUnroll/Transforms/Batching/MoveLoads.h"
#include "ConvergentUnroll/Transforms/Ivdep/Brackets.h"
#include "ConvergentUnroll/Transforms/Plan/Canonical.h"
#include "ConvergentUnroll/Transforms/Plan/RemainderPlanner.h"
#include "ConvergentUnroll/Transforms/Unroll/MainLoop.h"
#include "ConvergentUnroll/Transforms/Unroll/Rewrite.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;
using namespace convergent_unroll;

/// The position of a loop's job. Clones of the loop have it too.
static constexpr const char *JobName = "convergent_unroll.job";

/// An UnrollPlan says that threads agree by the shape of their block, but not
/// how, so that is planned again.
static std::optional<GuardPlan> planAgain(Loop &L, const UnrollPlan &Plan,
                                          ModuleFacts &Facts,
                                          Hoisting &Preheaders) {
  Function &F = *L.getHeader()->getParent();
  LoopPlan New = toLoopPlan(Plan);
  New.Tied = Facts.Ops.getScope(L);
  planGuard(L,
            findRegularExits(L, Facts.FAM.getResult<ScalarEvolutionAnalysis>(F),
                             Facts.FAM.getResult<DominatorTreeAnalysis>(F),
                             Facts.FAM.getResult<LoopAnalysis>(F)),
            New, Facts, Preheaders);
  if (New.Shape != Form::Remainder || New.Guard.ByVote)
    return std::nullopt;
  return New.Guard;
}

static LoopPlan addGuard(Loop &L, const UnrollPlan &Plan, ModuleFacts &Facts,
                         Hoisting &Preheaders) {
  LoopPlan New = toLoopPlan(Plan);
  bool NeedsBlock = Plan.Agrees == Agreement::IfWarpsFitRows ||
                    Plan.Agrees == Agreement::ByBlockBound;
  if (NeedsBlock) {
    if (std::optional<GuardPlan> Guard =
            planAgain(L, Plan, Facts, Preheaders)) {
      New.Guard = *Guard;
      return New;
    }
  }
  auto &SE =
      Facts.FAM.getResult<ScalarEvolutionAnalysis>(*L.getHeader()->getParent());
  for (const Probe &P : Plan.Probes) {
    Type *Ty = P.Step->getType();
    const SCEV *Zero = SE.getZero(Ty);
    // If the block cannot agree, no step passes and the main loop never runs.
    const SCEV *MaxStep =
        NeedsBlock
            ? Zero
            : SE.getConstant(APInt::getSignedMaxValue(Ty->getIntegerBitWidth())
                                 .udiv(Plan.Count));
    New.Guard.Tests.push_back(
        {P,
         {P.First, Zero},
         {P.Bound, Zero},
         {{false, SE.getOne(Ty), P.Step}, {false, P.Step, MaxStep}}});
  }
  return New;
}

MainGuard convergent_unroll::emitMainGuard(Loop &L, const UnrollPlan &Plan,
                                           ModuleFacts &Facts) {
  Function &F = *L.getHeader()->getParent();
  Hoisting Preheaders;
  return emitGuard(L, addGuard(L, Plan, Facts, Preheaders),
                   Facts.Ops.getTarget(F),
                   Facts.FAM.getResult<ScalarEvolutionAnalysis>(F));
}

Loop &convergent_unroll::splitOffMainLoop(Loop &L, const UnrollPlan &Plan,
                                          const MainGuard &Guard,
                                          const Target &T, LoopInfo &LI,
                                          DominatorTree &DT) {
  ValueToValueMapTy InMain;
  Loop &Main = splitOffMainLoop(L, toLoopPlan(Plan), Guard, T, LI, InMain);
  DT.recalculate(*L.getHeader()->getParent());
  return Main;
}

void convergent_unroll::pinCarriedValues(Loop &L, unsigned Count,
                                         OperationInfo &Ops) {
  IRBuilder<> Builder(L.getLoopLatch()->getTerminator());
  for (Instruction *Carried : findValuesToPin(L, Count))
    Ops.getTarget(*Carried->getFunction()).emitUse(Builder, Carried);
}

Streams::Streams(Loop &L, ScalarEvolution &SE, const Target &T)
    : Plan(planRemainderPointers(L, SE, T)),
      Pointers(addRemainderPointers(L, Plan, SE)) {}

void Streams::useInRemainder() const { useRemainderPointers(Plan, Pointers); }

/// Unlike the planner, goes by what the caller says is \p Published. Gives the
/// clause for a remark.
static std::string planLoads(Loop &L, LoopPlan &Plan,
                             const std::optional<WrittenMemory> &Published,
                             FunctionAnalysisManager &FAM, OperationInfo &Ops) {
  Function &F = *L.getHeader()->getParent();
  const Target &T = Ops.getTarget(F);
  BasicBlock *Latch = L.getLoopLatch();
  MotionFacts Motion(F, FAM, Ops, WriteEffects(T), &L);
  Motion.Published = Published;
  if (areBracketsIntact(L))
    Motion.Promises.emplace(L);
  for (const GuardTest &Test : Plan.Guard.Tests)
    Motion.PositiveSteps.push_back(Test.Counter.Step);
  auto KeepsExit = [&](const BranchInst &Exit, unsigned Copy) {
    return Plan.keepsExit(Exit, Copy);
  };
  Plan.Loads = planBatches({listSteps(*L.getHeader(), *Latch, Ops, FAM),
                            getBatchBudget(&L, T), &L, Plan.Count, KeepsExit},
                           FAM.getResult<LoopAnalysis>(F), Ops, Motion);

  auto *Repeat = dyn_cast<BranchInst>(Latch->getTerminator());
  if (Plan.Shape == Form::Remainder && !Plan.Guard.ByVote)
    Plan.Loads.LoadsAhead =
        shouldLoadAhead(L, Plan.Loads, nullptr, Ops, Motion);
  else if (Plan.Shape == Form::Exact && Repeat && L.getLoopPreheader() &&
           L.getExitingBlock() == Latch &&
           none_of(seq(Plan.Count - 1),
                   [&](unsigned Copy) { return KeepsExit(*Repeat, Copy); }))
    Plan.Loads.LoadsAhead =
        shouldLoadAhead(L, Plan.Loads, Repeat->getCondition(), Ops, Motion);
  return PlanText(Plan, Ops).Batching;
}

static void invalidateAllButLoops(Function &F, FunctionAnalysisManager &FAM) {
  FAM.getResult<DominatorTreeAnalysis>(F).recalculate(F);
  FAM.getResult<ScalarEvolutionAnalysis>(F).forgetAllLoops();
  PreservedAnalyses Kept;
  // The caller may hold references to these.
  Kept.preserve<LoopAnalysis>();
  Kept.preserve<DominatorTreeAnalysis>();
  Kept.preserve<ScalarEvolutionAnalysis>();
  FAM.invalidate(F, Kept);
}

LoadBatcher::LoadBatcher(Function &F, FunctionAnalysisManager &FAM,
                         OperationInfo &Ops)
    : F(F), FAM(FAM), Ops(Ops) {}

std::string LoadBatcher::batch(Loop &L,
                               const std::optional<WrittenMemory> &Published) {
  if (!L.getLoopLatch())
    return "";
  // The copies are made already, so the body is planned as one.
  LoopPlan Plan({UnrollRequest::Counted, 1});
  Plan.decide(Form::Exact, 1, Reason::CountDivides);
  std::string Clause = planLoads(L, Plan, Published, FAM, Ops);
  auto &LI = FAM.getResult<LoopAnalysis>(F);
  SmallVector<Instruction *> Loads =
      moveLoads(Plan.Loads, [](Instance I) { return I.first; }, LI);
  if (Plan.Loads.LoadsAhead)
    loadAhead(L, Loads, LI);
  Batched.insert(&L);
  invalidateAllButLoops(F, FAM);
  return Clause;
}

void LoadBatcher::finish() {
  ModuleFacts Facts(FAM);
  std::vector<UnrolledLoads> Plans = planUnrolledLoads(
      F, Facts, [&](const Loop *Home) { return Batched.contains(Home); });
  for (const UnrolledLoads &Each : Plans)
    reportUnrolledLoads(Each.Plan, Ops);
  for (const UnrolledLoads &Each : Plans)
    moveLoads(
        Each.Plan, [](Instance I) { return I.first; },
        FAM.getResult<LoopAnalysis>(F));
  removeLoadMarks(F);
}

static LoopPlan planJob(Job &J, ModuleFacts &Facts, Hoisting &Preheaders) {
  Loop &L = *J.L;
  Function &F = *L.getHeader()->getParent();
  bool HasRemainder = J.Plan.Shape == Form::Remainder;
  LoopPlan Plan = HasRemainder ? addGuard(L, J.Plan, Facts, Preheaders)
                               : toLoopPlan(J.Plan);
  if (!Plan.unrolls())
    return Plan;
  if (J.BatchesLoads)
    J.Batching = planLoads(L, Plan, J.Published, Facts.FAM, Facts.Ops);
  if (Plan.Shape != Form::ExitsKept)
    Plan.Pinned = findValuesToPin(L, Plan.Count);
  if (HasRemainder)
    Plan.Pointers = planRemainderPointers(
        L, Facts.FAM.getResult<ScalarEvolutionAnalysis>(F),
        Facts.Ops.getTarget(F));
  return Plan;
}

/// Unrolls one loop that has a job, inner ones first. Gives false if none has.
static bool unrollNextCompletely(Function &F, ArrayRef<Job> Jobs,
                                 FunctionAnalysisManager &FAM) {
  auto HasJob = [](const Loop &L) {
    return findLoopProperty(L.getLoopID(), JobName) != nullptr;
  };
  if (!canonicalizeLoops(F, HasJob, FAM))
    return false;
  auto &LI = FAM.getResult<LoopAnalysis>(F);
  for (SmallVector<Loop *> Loops = LI.getLoopsInPreorder(); !Loops.empty();) {
    Loop &L = *Loops.pop_back_val();
    if (!HasJob(L))
      continue;
    const Job &J = Jobs[getIntLoopAttribute(&L, JobName)];
    L.setLoopID(makePostTransformationMetadata(F.getContext(), L.getLoopID(),
                                               {JobName}, {}));
    LoopPlan Plan = toLoopPlan(J.Plan);
    Plan.Request.BatchLoads = J.BatchesLoads;
    OperationInfo Ops;
    Plan.Exchanges = planExchanges(L, Ops);
    unrollCompletely(L, Plan,
                     {LI, FAM.getResult<ScalarEvolutionAnalysis>(F),
                      FAM.getResult<DominatorTreeAnalysis>(F),
                      FAM.getResult<AssumptionAnalysis>(F),
                      FAM.getResult<TargetIRAnalysis>(F), /*AA=*/nullptr});
    FAM.invalidate(F, PreservedAnalyses::none());
    return true;
  }
  return false;
}

// Complete unrolling comes last, since the other jobs' plans describe the code
// as it was before.
void convergent_unroll::rewriteLoops(Function &F, MutableArrayRef<Job> Jobs,
                                     ModuleFacts &Facts) {
  FunctionPlan Plan;
  SmallPtrSet<const Loop *, 4> Batched;
  for (auto [Index, J] : enumerate(Jobs)) {
    if (J.Plan.Shape == Form::Complete) {
      addStringMetadataToLoop(J.L, JobName, Index);
      continue;
    }
    LoopPlan Own = planJob(J, Facts, Plan.Preheaders);
    if (J.Plan.unrolls()) {
      Own.Exchanges = planExchanges(*J.L, Facts.Ops);
      Batched.insert(J.L);
    }
    Plan.Loops.insert({J.L, std::move(Own)});
  }
  Plan.Unrolled = planUnrolledLoads(
      F, Facts, [&](const Loop *Home) { return Batched.contains(Home); });
  for (const UnrolledLoads &Each : Plan.Unrolled)
    reportUnrolledLoads(Each.Plan, Facts.Ops);
  rewriteFunction(F, Plan, Facts.Ops.getTarget(F), Facts.FAM);

  while (unrollNextCompletely(F, Jobs, Facts.FAM))
    ;
  LoadBatcher(F, Facts.FAM, Facts.Ops).finish();
  Facts.FAM.invalidate(F, PreservedAnalyses::none());
}
