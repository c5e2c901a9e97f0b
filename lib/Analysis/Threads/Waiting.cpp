//===- Waiting.cpp - Threads that spin until another acts -----------------===//

#include "ConvergentUnroll/Analysis/Threads/Waiting.h"
#include "ConvergentUnroll/Analysis/Memory/PlainAccess.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace convergent_unroll;

/// Whether only counters decide when \p L ends.
static bool isCounted(const Loop &L, ScalarEvolution &SE) {
  auto FollowsFromCounters = [&](Value *V) {
    return SE.isSCEVable(V->getType()) &&
           SE.getLoopDisposition(SE.getSCEV(V), &L) !=
               ScalarEvolution::LoopVariant;
  };
  SmallVector<BasicBlock *> Exiting;
  L.getExitingBlocks(Exiting);
  return !Exiting.empty() && all_of(Exiting, [&](const BasicBlock *BB) {
    const auto *Branch = dyn_cast<BranchInst>(BB->getTerminator());
    const auto *Test =
        Branch ? dyn_cast<ICmpInst>(Branch->getCondition()) : nullptr;
    return Test && all_of(Test->operands(), FollowsFromCounters);
  });
}

/// `do old = ...; while (atomicCAS(p, old, f(old)) != old)` waits for nobody:
/// it repeats only if another thread has made progress.
static bool isRetry(const Instruction &I, const LoopInfo &LI) {
  const auto *Swap = dyn_cast<AtomicCmpXchgInst>(&I);
  const Loop *Home = LI.getLoopFor(I.getParent());
  return Swap && Home && !Home->isLoopInvariant(Swap->getCompareOperand());
}

/// Whether repeating \p I could show a thread something new. A fence, or asm
/// that is volatile, keeps a plain load in its loop.
static bool mayPoll(const Instruction &I, const Operation &Op,
                    Publication Reach) {
  if (Op.Access)
    return Op.Access->What == AccessCall::Load &&
           cast<CallBase>(I).isInlineAsm();
  return Op.Publishes >= Reach && Op.Ties == Scope::Thread &&
         (Op.Memory == Writes::Nothing || !I.use_empty() || isa<CallBase>(I));
}

bool convergent_unroll::maySpin(Function &F, Publication Reach,
                                OperationInfo &Ops, const LoopInfo &LI,
                                ScalarEvolution &SE) {
  ReversePostOrderTraversal<const Function *> Order(&F);
  bool HasOtherCycles = containsIrreducibleCFG<const BasicBlock *>(Order, LI);
  auto MayRepeatOnData = [&](const Instruction &I) {
    const Loop *L = LI.getLoopFor(I.getParent());
    while (L && isCounted(*L, SE))
      L = L->getParentLoop();
    return L || HasOtherCycles;
  };
  return any_of(instructions(F), [&](const Instruction &I) {
    Operation Op = Ops.describe(I);
    // A callee, or asm with a branch, can hold the whole spin.
    if (isa<CallBase>(I) && !Op.Continues && Op.Publishes >= Reach)
      return true;
    return mayPoll(I, Op, Reach) && !isRetry(I, LI) && MayRepeatOnData(I);
  });
}

bool convergent_unroll::isSignal(const Instruction &I, const Operation &Op) {
  return Op.Memory != Writes::Nothing && !getPlainWrite(I, Op);
}
