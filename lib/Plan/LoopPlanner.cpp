//===- LoopPlanner.cpp - Makes a loop's plan ------------------------------===//

#include "ConvergentUnroll/Plan/LoopPlanner.h"
#include "ConvergentUnroll/Analysis/Memory/IvdepBrackets.h"
#include "ConvergentUnroll/Analysis/Threads/Waiting.h"
#include "ConvergentUnroll/Analysis/TripCount/ExitResidue.h"
#include "ConvergentUnroll/Cost/PeakRegisters.h"
#include "ConvergentUnroll/Plan/Batching/AheadPlanner.h"
#include "ConvergentUnroll/Plan/Batching/BatchPlanner.h"
#include "ConvergentUnroll/Plan/PinnedValues.h"
#include "ConvergentUnroll/Plan/RegisterCap.h"
#include "ConvergentUnroll/Plan/RemainderPlanner.h"
#include "ConvergentUnroll/Support/Instructions.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace convergent_unroll;

/// Whether \p Exit leaves all the copies of \p L on one side of it.
static bool isBetweenGroups(const ExitInOneCopy &Exit, const Loop &L,
                            unsigned Count) {
  const BasicBlock *Exiting = Exit.Branch->getParent(),
                   *Latch = L.getLoopLatch();
  bool EndsBody =
      Exiting == Latch || (Latch->getSinglePredecessor() == Exiting &&
                           Latch->sizeWithoutDebug() == 1);
  return Exit.Copy == (EndsBody ? Count - 1 : 0);
}

static bool mayBeWaitedIn(Function &F, ModuleFacts &Facts) {
  // A thread may also spin in a caller.
  return !Facts.Ops.getTarget(F).isKernel() ||
         maySpin(F, Publication::WithinBlock, Facts.Ops,
                 Facts.FAM.getResult<LoopAnalysis>(F),
                 Facts.FAM.getResult<ScalarEvolutionAnalysis>(F));
}

/// From sm_70 on, ptxas chooses where lanes meet again after an inner loop that
/// they leave at different times, and it chooses differently for copies.
static bool readsLanesAfterParting(const Loop &L, ModuleFacts &Facts) {
  return anyIn(L,
               [&](const Instruction &I) {
                 return Facts.Ops.describe(I).ReadsActiveLanes;
               }) &&
         any_of(drop_begin(L.getLoopsInPreorder()), [&](const Loop *Inner) {
           return !Facts.Uniform.get(*L.getHeader()->getParent(), Group::Warp)
                       .hasUniformExits(*Inner);
         });
}

static bool namesLanes(const Loop &L, OperationInfo &Ops) {
  return anyIn(
      L, [&](const Instruction &I) { return Ops.describe(I).namesLanes(); });
}

/// Finds a write of \p L that a shuffle's partner could be spinning on. ptxas
/// moves a shuffle above any store in its block, and the two lanes then wait
/// for each other.
static const Instruction *findAwaitedSignal(const Loop &L, ModuleFacts &Facts) {
  for (const BasicBlock *BB : L.blocks())
    for (const Instruction &I : *BB)
      if (isSignal(I, Facts.Ops.describe(I)))
        return mayBeWaitedIn(*L.getHeader()->getParent(), Facts) ? &I : nullptr;
  return nullptr;
}

static void planForm(Loop &L, unsigned Count, LoopPlan &Plan,
                     PlanningContext Context) {
  Function &F = *L.getHeader()->getParent();
  ModuleFacts &Facts = Context.Facts;
  if (Plan.Tied.Ties != Scope::Thread && namesLanes(L, Facts.Ops))
    Plan.Culprit = findAwaitedSignal(L, Facts);
  if (Plan.Culprit) {
    Plan.decide(Form::ExitsKept, Count, Unsafe::SignalBeforeShuffle);
    return;
  }
  auto &SE = Facts.FAM.getResult<ScalarEvolutionAnalysis>(F);
  SmallVector<LoopExit, 2> Exits =
      findRegularExits(L, SE, Facts.FAM.getResult<DominatorTreeAnalysis>(F),
                       Facts.FAM.getResult<LoopAnalysis>(F));
  for (const LoopExit &Exit : Exits)
    if (auto Residue =
            findExitResidue(L, Exit, Count, Facts.getMultiples(F), SE))
      Plan.Exits.push_back({Exit.Branch, Residue->Copy});

  Plan.Count = Count;
  if (L.getExitingBlock() && !Plan.Exits.empty() &&
      isBetweenGroups(Plan.Exits[0], L, Count))
    Plan.decide(Form::Exact, Count, Proof::CountDivides);
  else
    planGuard(L, Exits, Plan, Facts, Context.Preheaders);
}

/// A bare pragma gets copies only where they are likely to pay.
static void planWithoutCount(Loop &L, UnrollLimits &Limits, LoopPlan &Plan,
                             PlanningContext Context) {
  unsigned Count = Limits.getPreferredCount(L);
  if (!L.isInnermost() || Count == 1) {
    Plan.leaveRolled(L.isInnermost() ? NotWorthIt::BodyTooLarge
                                     : NotWorthIt::HoldsLoops);
    return;
  }
  planForm(L, Count, Plan, Context);
  if (Plan.Shape == Form::ExitsKept)
    Plan.leaveRolled(Plan.Why);
  // Typically a block-stride loop of a few trips, which the guard only slows.
  else if (Plan.Guard.Tests.size() > 1)
    Plan.leaveRolled(NotWorthIt::SeveralExitTests);
}

/// Without launch bounds, a loop with a barrier gives up no resident block for
/// its batch: it probably has few, and they cannot hide each other's waits.
static RegisterBudget getBudget(const Loop &L, const LoopPlan &Plan,
                                Restraint Held, ModuleFacts &Facts) {
  Function &F = *L.getHeader()->getParent();
  const Target &T = Facts.Ops.getTarget(F);
  RegisterBudget Budget = getBatchBudget(F, &L, Held, Facts);
  if (Plan.Tied.Ties != Scope::Block || !T.isKernel() ||
      !T.getRegisterBudget() || T.hasLaunchBounds() ||
      Plan.Request.From == UnrollRequest::Tuning)
    return Budget;
  unsigned Room = countLoadedRegisters(L, Facts.Ops) +
                  getPeakRegisters(F, Facts.FAM).getRoomIn(L, T);
  return Room < Budget.Registers
             ? RegisterBudget{RegisterBudget::Occupancy, Room,
                              mayCapAtFullOccupancy(
                                  Plan, getPeakRegisters(F, Facts.FAM), T)}
             : Budget;
}

static void planLoads(Loop &L, LoopPlan &Plan, PlanningContext Context) {
  ModuleFacts &Facts = Context.Facts;
  Function &F = *L.getHeader()->getParent();
  if (!countLoadedRegisters(L, Facts.Ops))
    return;
  std::vector<CodeStep> Steps =
      listSteps(*L.getHeader(), *L.getLoopLatch(), Facts.Ops, Facts.FAM);
  MotionFacts Motion(F, Facts.FAM, Facts.Ops, Facts.getWrites(F).findEffects(L),
                     &L);
  if (areBracketsIntact(L))
    Motion.Promises.emplace(L);
  for (const GuardTest &Test : Plan.Guard.Tests)
    Motion.PositiveSteps.push_back(Test.Counter.Step);
  auto KeepsExit = [&](const BranchInst &Exit, unsigned Copy) {
    return Plan.keepsExit(Exit, Copy);
  };
  Plan.Loads =
      planBatches({Steps, getBudget(L, Plan, Context.Held, Facts), &L,
                   Plan.Count, KeepsExit},
                  Facts.FAM.getResult<LoopAnalysis>(F), Facts.Ops, Motion);

  if (Plan.Shape == Form::Remainder && !Plan.Guard.ByVote)
    Plan.Loads.LoadsAhead =
        shouldLoadAhead(L, Plan.Loads, nullptr, Facts.Ops, Motion);
  else if (Plan.Shape == Form::Exact && L.isLoopExiting(L.getLoopLatch()))
    Plan.Loads.LoadsAhead = shouldLoadAhead(
        L, Plan.Loads, Plan.Exits[0].Branch->getCondition(), Facts.Ops, Motion);
}

/// Between barriers an exit test costs little, so a main loop is worth its
/// registers only for the loads that it overlaps.
static bool isRemainderTooCostly(const Loop &L, const LoopPlan &Plan,
                                 ModuleFacts &Facts) {
  Function &F = *L.getHeader()->getParent();
  return Plan.Shape == Form::Remainder &&
         Plan.Loads.Budget.SetBy == RegisterBudget::Occupancy &&
         !getPeakRegisters(F, Facts.FAM).getRoomIn(L, Facts.Ops.getTarget(F)) &&
         !Plan.Loads.spansCopies();
}

std::optional<LoopPlan> convergent_unroll::planCompleteUnrolling(
    Loop &L, UnrollRequest Request, UnrollLimits &Limits, OperationInfo &Ops) {
  LoopPlan Plan(Request);
  if (!Limits.getCompleteCount(L, Request) || !Limits.decide(L, Plan) ||
      Plan.Shape != Form::Complete)
    return std::nullopt;
  // The remark comes after the loop is gone, so it names no instruction.
  Plan.Tied.Ties = Ops.getScope(L).Ties;
  return Plan;
}

LoopPlan convergent_unroll::makePlan(Loop &L, UnrollRequest Request,
                                     PlanningContext Context) {
  Function &F = *L.getHeader()->getParent();
  ModuleFacts &Facts = Context.Facts;
  UnrollLimits Limits(Context, F, Facts.FAM);
  LoopPlan Plan(Request);
  Plan.Tied = Facts.Ops.getScope(L);
  bool IsSettled = Limits.decide(L, Plan);
  if (!IsSettled || Plan.unrolls()) {
    if (Request.What == UnrollRequest::Bare &&
        Context.Held >= Restraint::NothingOptional)
      return Plan.leaveRolled(explainRestraint(Context.Held));
    if (Context.Held == Restraint::Rolled)
      return Plan.refuse(Unsafe::LosesLaunch);
  }
  // Hoisting has shown a bound too late for complete unrolling. The back edge
  // that is left after that many copies is never taken.
  if (Plan.Shape == Form::Complete)
    Plan.decide(Form::ExitsKept, std::max(Plan.Count, 2U),
                Proof::ConstantBound);
  else if (IsSettled)
    return Plan;
  else if (Request.What == UnrollRequest::Counted &&
           readsLanesAfterParting(L, Facts))
    return Plan.refuse(Unsafe::ActiveLanes);
  else if (Request.What == UnrollRequest::Counted)
    planForm(L, Request.Count, Plan, Context);
  else
    planWithoutCount(L, Limits, Plan, Context);
  if (!Plan.unrolls())
    return Plan;

  if (Request.BatchLoads && Context.Options.batchesLoadsIn(F))
    planLoads(L, Plan, Context);
  if (isRemainderTooCostly(L, Plan, Facts)) {
    Plan.Guard = {};
    Plan.Loads = {};
    if (Request.What == UnrollRequest::Bare)
      return Plan.leaveRolled(NotWorthIt::NoRoomForRemainder);
    Plan.decide(Form::ExitsKept, Plan.Count, NotWorthIt::NoRoomForRemainder);
    planLoads(L, Plan, Context);
  }
  if (Plan.Shape != Form::ExitsKept)
    Plan.Pinned = findValuesToPin(L, Plan.Count);
  if (Plan.Shape == Form::Remainder)
    Plan.Pointers = planRemainderPointers(
        L, Facts.FAM.getResult<ScalarEvolutionAnalysis>(F),
        Facts.Ops.getTarget(F));
  return Plan;
}
