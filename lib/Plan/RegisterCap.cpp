//===- RegisterCap.cpp - Holds ptxas to a register count ------------------===//

#include "ConvergentUnroll/Plan/RegisterCap.h"
#include "ConvergentUnroll/Analysis/Threads/CallSites.h"
#include "ConvergentUnroll/Support/Markers.h"

using namespace llvm;
using namespace convergent_unroll;

bool convergent_unroll::mayCapRegisters(Function &F, ModuleContext Context) {
  // Relocatable code has each function compiled alone, without the cap.
  return Context.Options.ChoosesCaps &&
         Context.Ops.getTarget(F).canCapRegisters() &&
         !(Context.Options.BackEnd.IsRelocatable &&
           findWithCallees(&F).size() > 1);
}

bool convergent_unroll::canBeKeptLaunching(Function &F, ModuleContext Context) {
  const Target &T = Context.Ops.getTarget(F);
  return !Context.Options.ChecksLaunches || !T.getWarpsAtRisk() ||
         (!Context.Options.BackEnd.Ptxas.empty() &&
          mayCapRegisters(F, Context));
}

// A barrier suggests a large block, of which a multiprocessor holds few.
bool convergent_unroll::mayCapAtFullOccupancy(const LoopPlan &Plan,
                                              const PeakRegisters &Before,
                                              const Target &T) {
  return Plan.Tied.Ties == Scope::Block &&
         Plan.Request.From != UnrollRequest::CostModel &&
         Before.InFunction + Before.InCallees + LeastBackEndRegisters <=
             T.getRegistersAtSameOccupancy(0) &&
         T.canCapRegisters();
}

unsigned convergent_unroll::planRegisterCap(
    Function &F, const MapVector<Loop *, LoopPlan> &Loops, OperationInfo &Ops,
    FunctionAnalysisManager &FAM) {
  const Target &T = Ops.getTarget(F);
  bool WantsCap = F.hasFnAttribute(marker::WantsCap);
  if ((Loops.empty() && !WantsCap) || T.hasLaunchBounds())
    return 0;
  // ptxas can take any number of registers for straight-line code.
  if (WantsCap)
    return *T.getRegisterBudget();
  const PeakRegisters &Before = getPeakRegisters(F, FAM);
  unsigned FullOccupancy = T.getRegistersAtSameOccupancy(0);
  bool MayLoseBlock = false, WantsRegisters = false;
  unsigned Needed = 0;
  for (const auto &[L, Plan] : Loops) {
    // A tuned loop's cap comes from the tuning file.
    if (!Plan.unrolls() || Plan.Request.From == UnrollRequest::Tuning)
      continue;
    // A guard, a remainder and loading ahead take registers that the plan does
    // not count. A kernel with half its registers free has room for the first
    // two.
    bool IsTight = (Plan.Shape == Form::Remainder &&
                    Before.InFunction > FullOccupancy / 2) ||
                   (Plan.Loads.LoadsAhead && Plan.Loads.Budget.IsBackedByCap);
    MayLoseBlock |= IsTight && mayCapAtFullOccupancy(Plan, Before, T);
    WantsRegisters |= Plan.WantsRegisters;
    unsigned Carried = Before.inLoop(*L);
    Needed = std::max(Needed, Carried + 1);
    for (const LoadBatch &Batch : Plan.Loads.Batches)
      Needed = std::max(Needed, Carried + Batch.Registers);
  }
  if (MayLoseBlock && Needed <= FullOccupancy)
    return FullOccupancy;
  // A cap also invites ptxas to use that many, so a lean kernel gets none.
  return (Needed > FullOccupancy || WantsRegisters) &&
                 Before.fitsLargestBlock(T, 0)
             ? *T.getRegisterBudget()
             : 0;
}
