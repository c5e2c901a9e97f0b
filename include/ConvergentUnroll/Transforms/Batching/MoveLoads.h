//===- MoveLoads.h - Carries out a batch plan -------------------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_TRANSFORMS_BATCHING_MOVELOADS_H
#define CONVERGENTUNROLL_TRANSFORMS_BATCHING_MOVELOADS_H

#include "ConvergentUnroll/Plan/Batching/BatchPlan.h"

namespace convergent_unroll {

/// Moves the loads of \p Plan, and keeps \p LI up to date. \p Find gives the
/// instruction or block that an instance has become. Gives the moved loads.
llvm::SmallVector<llvm::Instruction *>
moveLoads(const BatchPlan &Plan,
          llvm::function_ref<llvm::Value *(Instance)> Find, llvm::LoopInfo &LI);

} // namespace convergent_unroll

#endif
