//===- CompleteUnroll.cpp - Replaces a loop with its copies ---------------===//

#include "ConvergentUnroll/Transforms/Unroll/CompleteUnroll.h"
#include "ConvergentUnroll/Plan/LoopMetadata.h"
#include "ConvergentUnroll/Support/Markers.h"
#include "ConvergentUnroll/Transforms/Ivdep/CopyMarks.h"
#include "ConvergentUnroll/Transforms/Unroll/Protections.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/Transforms/Utils/LoopUtils.h"
#include "llvm/Transforms/Utils/UnrollLoop.h"

using namespace llvm;
using namespace convergent_unroll;

#define DEBUG_TYPE "convergent-unroll"
STATISTIC(NumComplete, "Loops unrolled completely");

/// Outside a cycle of its own, \p Heart runs at most once for each value of its
/// parent token, and so joins the same threads.
static void replaceWithParent(CallBase &Heart) {
  Heart.replaceAllUsesWith(
      Heart.getOperandBundle(LLVMContext::OB_convergencectrl)->Inputs[0]);
  Heart.eraseFromParent();
}

void convergent_unroll::removeStrayHearts(Loop &L, const LoopInfo &LI) {
  for (BasicBlock *BB : L.blocks())
    if (!LI.isLoopHeader(BB))
      for (Instruction &I : make_early_inc_range(*BB))
        if (auto *Call = dyn_cast<CallBase>(&I);
            Call &&
            Call->getIntrinsicID() == Intrinsic::experimental_convergence_loop)
          replaceWithParent(*Call);
}

/// Inlining has yet to show whose memory they read, so they are batched later.
static void markLoadsForBatching(Loop &L, const LoopInfo &LI,
                                 OperationInfo &Ops) {
  MDNode *Mark = MDNode::getDistinct(L.getHeader()->getContext(), {});
  for (BasicBlock *BB : L.blocks())
    if (LI.getLoopFor(BB) == &L)
      for (Instruction &I : *BB)
        if (getPlainRead(I, Ops.describe(I)))
          I.setMetadata(marker::FromLoop, Mark);
}

void convergent_unroll::unrollCompletely(Loop &L, LoopPlan &Plan,
                                         LoopAnalyses A) {
  assert(Plan.Shape == Form::Complete && "other forms leave a loop");
  Function &F = *L.getHeader()->getParent();
  UnrollLoopOptions Options{};
  // A loop that tests first runs its header once more than its body.
  Options.Count = Plan.Count + !L.isLoopExiting(L.getLoopLatch());
  Options.Force = true;
  removeStrayHearts(L, A.LI);
  CallBase *OwnHeart = getLoopConvergenceHeart(&L);
  Options.Heart = OwnHeart;
  // Unrolling deletes it if it is dead.
  WeakVH Heart(OwnHeart);
  if (Plan.Request.BatchLoads)
    markLoadsForBatching(L, A.LI, A.Ops);
  protectCopies(L, A.Ops);
  CopyMarks Marks(L);
  // Otherwise every copy of the latch gets the ID.
  MDNode *LoopID = L.getLoopID();
  L.setLoopID(nullptr);

  LoopUnrollResult Result = UnrollLoop(
      &L, Options, &A.LI, &A.SE, &A.DT, &A.AC, &A.TTI, /*ORE=*/nullptr,
      /*PreserveLCSSA=*/true, /*RemainderLoop=*/nullptr, A.AA);
  if (Result == LoopUnrollResult::Unmodified) {
    L.setLoopID(LoopID);
    hold(L);
    Plan.refuse(Unsafe::DeclinedByLLVM);
    return;
  }
  // The plan may know a bound that ScalarEvolution does not.
  if (Result == LoopUnrollResult::PartiallyUnrolled)
    breakLoopBackedge(&L, A.DT, A.SE, A.LI, /*MSSA=*/nullptr);
  if (Heart)
    replaceWithParent(*cast<CallBase>(Heart));
  Marks.numberByDominance(F, A.DT);
  if (Plan.Request.From == UnrollRequest::CostModel)
    F.addFnAttr(marker::WantsCap);
  ++NumComplete;
}
