//===- AheadPlanner.cpp - When to load one group ahead --------------------===//

#include "ConvergentUnroll/Plan/Batching/AheadPlanner.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Support/CommandLine.h"

using namespace llvm;
using namespace convergent_unroll;

/// A batch that is loaded ahead is held twice over.
static cl::opt<unsigned> MaxAheadRegisters(
    "convergent-unroll-max-ahead-registers", cl::Hidden, cl::init(8),
    cl::desc("The most registers that are loaded one group ahead"));

/// Whether \p Values follow from the loop's counters alone, now and one
/// iteration later.
static bool followFromCounters(const Loop &L, ArrayRef<Value *> Values,
                               OperationInfo &Ops) {
  SmallSetVector<Value *, 32> Needed(Values.begin(), Values.end());
  for (size_t Index = 0; Index < Needed.size(); ++Index) {
    if (L.isLoopInvariant(Needed[Index]))
      continue;
    auto *I = cast<Instruction>(Needed[Index]);
    bool IsCounter = isa<PHINode>(I) && I->getParent() == L.getHeader();
    // Two copies of a freeze need not agree.
    if (!IsCounter && (!Ops.isSpeculatable(*I) || isa<FreezeInst>(I)))
      return false;
    Needed.insert(I->op_begin(), I->op_end());
  }
  return true;
}

/// Whether every iteration of \p L gets to the latch, by way of a block
/// barrier.
static bool runsThroughBarrier(const Loop &L, OperationInfo &Ops) {
  if (!L.isInnermost())
    return false;
  bool HasBarrier = false;
  for (const BasicBlock *BB : L.blocks()) {
    for (const Instruction &I : *BB) {
      Operation Op = Ops.describe(I);
      if (!Op.Continues)
        return false;
      HasBarrier |= Op.Publishes == Publication::BlockBarrier;
    }
  }
  return HasBarrier;
}

bool convergent_unroll::shouldLoadAhead(const Loop &L, const BatchPlan &Plan,
                                        Value *ExitTest, OperationInfo &Ops,
                                        MotionFacts &Facts) {
  if (Plan.Batches.size() != 1 ||
      !Ops.getTarget(*L.getHeader()->getParent()).getRegisterBudget() ||
      Plan.Batches[0].Registers >
          std::min<unsigned>(MaxAheadRegisters,
                             Plan.Budget.Registers /
                                 (Plan.Budget.IsBackedByCap ? 1 : 2)) ||
      any_of(Plan.Batches[0].Moves,
             [](const Move &M) { return !M.Path.empty(); }))
    return false;
  // A heart must stay in the header.
  if (getLoopConvergenceHeart(&L) || !runsThroughBarrier(L, Ops))
    return false;

  LoadMotion Motion(Facts);
  Motion.passLoop();
  SmallVector<Value *> Needed;
  if (ExitTest)
    Needed.push_back(ExitTest);
  for (const LoadVerdict &Verdict : Plan.Loads) {
    if (Verdict.Hindered && Verdict.Hindered->What == Obstacle::Nested)
      continue;
    auto &Load = *cast<Instruction>(Verdict.Load.first);
    if (!Verdict.Batch || Motion.findObstacle(Load, Ops.describe(Load)))
      return false;
    if (auto *Vector = dyn_cast<MemCpyInst>(&Load))
      Needed.push_back(Vector->getRawSource());
    else
      append_range(Needed, Load.operand_values());
  }
  return followFromCounters(L, Needed, Ops);
}
