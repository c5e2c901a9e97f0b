//===- UnrolledLoads.cpp - Batches after complete unrolling ---------------===//

#include "ConvergentUnroll/Plan/Batching/UnrolledLoads.h"
#include "ConvergentUnroll/Plan/Batching/BatchPlanner.h"
#include "ConvergentUnroll/Support/Markers.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace convergent_unroll;

bool convergent_unroll::hasMarkedLoads(const Function &F) {
  return any_of(instructions(F), [](const Instruction &I) {
    return isa<LoadInst, CallInst>(I) && I.getMetadata(marker::FromLoop);
  });
}

namespace {
/// The code from the start of one block to the end of another that it
/// dominates.
struct Stretch {
  BasicBlock *First, *Last;
};
} // namespace

/// For each loop, and for the code outside them, stretches that share no block
/// and hold all the marked loads.
static MapVector<const Loop *, SmallVector<Stretch>>
findStretches(ReversePostOrderTraversal<Function *> &Order, const LoopInfo &LI,
              const DominatorTree &DT) {
  DenseMap<const BasicBlock *, unsigned> Position;
  DenseMap<std::pair<const MDNode *, const Loop *>, BasicBlock *> FirstOfMark;
  MapVector<const Loop *, SmallVector<Stretch>> Stretches;
  for (BasicBlock *BB : Order) {
    Position.try_emplace(BB, Position.size());
    const Loop *Home = LI.getLoopFor(BB);
    for (const Instruction &I : *BB) {
      const MDNode *Mark = I.getMetadata(marker::FromLoop);
      if (!Mark)
        continue;
      BasicBlock *First =
          FirstOfMark.try_emplace({Mark, Home}, BB).first->second;
      First = DT.findNearestCommonDominator(First, BB);
      SmallVector<Stretch> &Earlier = Stretches[Home];
      while (!Earlier.empty() &&
             Position[Earlier.back().Last] >= Position[First])
        First =
            DT.findNearestCommonDominator(First, Earlier.pop_back_val().First);
      Earlier.push_back({First, BB});
    }
  }
  return Stretches;
}

std::vector<UnrolledLoads> convergent_unroll::planUnrolledLoads(
    Function &F, Restraint Held, ModuleFacts &Facts,
    function_ref<bool(const Loop *)> IsBatchedWithHome) {
  std::vector<UnrolledLoads> Plans;
  if (!hasMarkedLoads(F))
    return Plans;
  const auto &LI = Facts.FAM.getResult<LoopAnalysis>(F);
  ReversePostOrderTraversal<Function *> Order(&F);
  // An irreducible cycle could spin unnoticed.
  if (containsIrreducibleCFG<BasicBlock *>(Order, LI))
    return Plans;

  MotionFacts Motion(F, Facts.FAM, Facts.Ops,
                     Facts.getWrites(F).getAllEffects());
  for (const auto &[Home, Stretches] : findStretches(
           Order, LI, Facts.FAM.getResult<DominatorTreeAnalysis>(F))) {
    if (IsBatchedWithHome(Home))
      continue;
    RegisterBudget Budget = getBatchBudget(F, Home, Held, Facts);
    for (auto [First, Last] : Stretches) {
      std::vector<CodeStep> Steps =
          listSteps(*First, *Last, Facts.Ops, Facts.FAM);
      Plans.push_back(
          {Home, planBatches({Steps, Budget}, LI, Facts.Ops, Motion)});
    }
  }
  return Plans;
}
