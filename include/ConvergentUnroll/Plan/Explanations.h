//===- Explanations.h - Plans in words --------------------------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_PLAN_EXPLANATIONS_H
#define CONVERGENTUNROLL_PLAN_EXPLANATIONS_H

#include "ConvergentUnroll/Plan/LoopPlan.h"
#include "llvm/IR/DiagnosticInfo.h"

namespace convergent_unroll {

/// A plan in words.
struct PlanText {
  /// The code that \p Plan refers to must not have been rewritten yet.
  PlanText(const LoopPlan &Plan, OperationInfo &Ops);

  std::string Reason, Cure, Batching;
  std::optional<llvm::DiagnosticInfoOptimizationBase::Argument> Obstacle;
};

/// The whole sentence: what is done, why, and what becomes of the loads.
std::string getMessage(const LoopPlan &Plan, const PlanText &Text);

std::string explain(Gain Why);

/// What becomes of \p Loads, which are some of those of \p Plan.
std::string describeBatching(llvm::ArrayRef<LoadVerdict> Loads,
                             const BatchPlan &Plan, OperationInfo &Ops);

} // namespace convergent_unroll

#endif
