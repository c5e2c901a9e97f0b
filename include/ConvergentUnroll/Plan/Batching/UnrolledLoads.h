//===- UnrolledLoads.h - Batches after complete unrolling -------*- C++ -*-===//
//
// A loop that unrolls completely does so early, before inlining shows whose
// memory it reads. Its loads are marked then, and batched later.
//
//===----------------------------------------------------------------------===//

#ifndef CONVERGENTUNROLL_PLAN_BATCHING_UNROLLEDLOADS_H
#define CONVERGENTUNROLL_PLAN_BATCHING_UNROLLEDLOADS_H

#include "ConvergentUnroll/Analysis/ModuleFacts.h"
#include "ConvergentUnroll/Cost/Restraints.h"
#include "ConvergentUnroll/Plan/Batching/BatchPlan.h"

namespace convergent_unroll {

bool hasMarkedLoads(const llvm::Function &F);

/// The batches of some marked loads. No two of these plans share any code.
struct UnrolledLoads {
  /// The innermost loop around them, if any.
  const llvm::Loop *Home;
  BatchPlan Plan;
};

/// Skips the loads in a loop for which \p IsBatchedWithHome is true: that
/// loop's own plan covers them.
std::vector<UnrolledLoads> planUnrolledLoads(
    llvm::Function &F, Restraint Held, ModuleFacts &Facts,
    llvm::function_ref<bool(const llvm::Loop *)> IsBatchedWithHome);

} // namespace convergent_unroll

#endif
