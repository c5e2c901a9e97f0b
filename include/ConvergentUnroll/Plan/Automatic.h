//===- Automatic.h - Chooses loops that have no count -----------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_PLAN_AUTOMATIC_H
#define CONVERGENTUNROLL_PLAN_AUTOMATIC_H

#include "ConvergentUnroll/Plan/LoopPlanner.h"
#include "ConvergentUnroll/Plan/UnrollLimits.h"

namespace convergent_unroll {

/// What the cost model makes of a loop.
struct AutomaticChoice {
  /// If the loop is passed over, this leaves it rolled and says why.
  LoopPlan Plan;
  /// Set if the loop is chosen.
  std::optional<Gain> Expected = std::nullopt;
};

/// Whether the automatic mode may touch \p L: it has a key, and no pragma.
bool isOpenToChoice(const llvm::Loop &L);

/// Whether to unroll \p L completely, asked before arrays are put in registers.
std::optional<Gain> chooseCompleteUnrolling(llvm::Loop &L,
                                            ModuleContext Context,
                                            UnrollLimits &Limits,
                                            const llvm::LoopInfo &LI,
                                            llvm::ScalarEvolution &SE);

/// Why copies of \p L cannot pay or are in doubt, if that shows before it is
/// put in canonical form.
std::optional<Reason> findReasonToSkip(const llvm::Loop &L, OperationInfo &Ops);

/// Chooses a count for \p L, or none.
AutomaticChoice chooseCount(llvm::Loop &L, PlanningContext Context);

} // namespace convergent_unroll

#endif
