//===- Automatic.h - Chooses loops that have no count -----------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_PLAN_AUTOMATIC_H
#define CONVERGENTUNROLL_PLAN_AUTOMATIC_H

#include "ConvergentUnroll/Plan/LoopPlanner.h"
#include "ConvergentUnroll/Plan/UnrollLimits.h"

namespace convergent_unroll {

/// What the cost model makes of a loop. Remarks.cpp has the words.
struct AutomaticChoice {
  enum Kind : std::uint8_t {
    // Chosen.
    RunTimeStride,
    Convergent,
    TooLargeForLLVM,
    Branches,
    TooFewCopies,
    ArrayInRegisters,
    ConstantTrips,
    // Passed over.
    NotOnGPU,
    NotInKernel,
    OptimizedForSize,
    HoldsLoops,
    InCountedLoop,
    NoLoads,
    UnrolledByOthers,
    FewTrips,
    LargeBody,
    CannotUnroll,
    KeepsExits,
    LoadsStay,
    Registers,
  };
  Kind Why;
  /// If the loop is chosen; or the plan that it was passed over for.
  std::optional<LoopPlan> Plan = std::nullopt;

  bool isChosen() const { return Why < NotOnGPU; }
};

/// Whether the automatic mode may touch \p L: it has a key, and no pragma.
bool isOpenToChoice(const llvm::Loop &L);

/// Whether to unroll \p L completely, asked before arrays are put in registers.
std::optional<AutomaticChoice::Kind>
chooseCompleteUnrolling(llvm::Loop &L, Settings &Options, UnrollLimits &Limits,
                        llvm::ScalarEvolution &SE);

/// Why copies of \p L cannot pay, if that shows before it is put in canonical
/// form.
std::optional<AutomaticChoice::Kind> findReasonToSkip(const llvm::Loop &L,
                                                      OperationInfo &Ops);

/// Chooses a count for \p L, or none.
AutomaticChoice chooseCount(llvm::Loop &L, PlanningContext Context);

} // namespace convergent_unroll

#endif
