//===- CompleteUnroll.cpp - Replaces a loop with its copies ---------------===//

#include "ConvergentUnroll/Transforms/Unroll/CompleteUnroll.h"
#include "ConvergentUnroll/Transforms/Batching/UnrolledLoads.h"
#include "ConvergentUnroll/Transforms/Ivdep/CopyMarks.h"
#include "ConvergentUnroll/Transforms/Plan/Request.h"
#include "ConvergentUnroll/Transforms/Unroll/Exchanges.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/Transforms/Utils/LoopUtils.h"
#include "llvm/Transforms/Utils/UnrollLoop.h"

using namespace llvm;
using namespace convergent_unroll;

#define DEBUG_TYPE "convergent-unroll"
STATISTIC(NumComplete, "Loops unrolled completely");

void convergent_unroll::unrollCompletely(Loop &L, LoopPlan &Plan,
                                         bool BatchLoads, LoopAnalyses A) {
  assert(Plan.Shape == Form::Complete && "other forms leave a loop");
  Function &F = *L.getHeader()->getParent();
  UnrollLoopOptions Options{};
  // A loop that tests first runs its header once more than its body.
  Options.Count = Plan.Count + !L.isLoopExiting(L.getLoopLatch());
  Options.Force = true;
  Options.Heart = getLoopConvergenceHeart(&L);
  if (BatchLoads)
    markLoadsForBatching(L, A.LI);
  protectExchanges(L);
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
    Plan.refuse(Reason::DeclinedByLLVM);
    return;
  }
  // The plan may know a bound that ScalarEvolution does not.
  if (Result == LoopUnrollResult::PartiallyUnrolled)
    breakLoopBackedge(&L, A.DT, A.SE, A.LI, /*MSSA=*/nullptr);
  Marks.numberByDominance(F, A.DT);
  ++NumComplete;
}
