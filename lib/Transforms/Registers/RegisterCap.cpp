//===- RegisterCap.cpp - Holds ptxas to a register count ------------------===//

#include "ConvergentUnroll/Transforms/Registers/RegisterCap.h"
#include "ConvergentUnroll/Model/PeakRegisters.h"

using namespace llvm;
using namespace convergent_unroll;

unsigned convergent_unroll::planRegisterCap(
    Function &F, const MapVector<Loop *, LoopPlan> &Loops, OperationInfo &Ops,
    FunctionAnalysisManager &FAM) {
  const Target &T = Ops.getTarget(F);
  if (!T.canCapRegisters() || T.hasLaunchBounds())
    return 0;
  bool TiesBlock = false;
  unsigned Needed = 0;
  for (const auto &[L, Plan] : Loops) {
    // What was measured came with the cap that suited it.
    if (!Plan.unrolls() || Plan.Request.From == UnrollRequest::Tuning)
      continue;
    TiesBlock |=
        Plan.Tied.Ties == Scope::Block && Plan.Shape == Form::Remainder;
    unsigned Carried = getPeakRegisters(F, FAM).inLoop(*L);
    Needed = std::max(Needed, Carried + 1);
    for (const LoadBatch &Batch : Plan.Loads.Batches)
      Needed = std::max(Needed, Carried + Batch.Registers);
  }
  if (!Needed)
    return 0;

  const PeakRegisters &Before = getPeakRegisters(F, FAM);
  unsigned FullOccupancy = T.getRegistersAtSameOccupancy(0);
  // A barrier suggests a large block, of which a multiprocessor holds few, and
  // a guard and a remainder take registers that the plan does not count. A
  // kernel that starts with half its registers free stays under the step
  // without help.
  if (TiesBlock && Needed <= FullOccupancy &&
      Before.InFunction > FullOccupancy / 2 &&
      Before.InFunction + Before.InCallees + LeastBackEndRegisters <=
          FullOccupancy)
    return FullOccupancy;
  // A cap also invites ptxas to use that many, so a lean kernel gets none.
  return Needed > FullOccupancy && Before.fitsLargestBlock(T, 0)
             ? *T.getRegisterBudget()
             : 0;
}
