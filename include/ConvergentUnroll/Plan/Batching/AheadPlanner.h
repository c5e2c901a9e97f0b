//===- AheadPlanner.h - When to load one group ahead ------------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_PLAN_BATCHING_AHEADPLANNER_H
#define CONVERGENTUNROLL_PLAN_BATCHING_AHEADPLANNER_H

#include "ConvergentUnroll/Plan/Batching/BatchPlan.h"

namespace convergent_unroll {

/// Whether it is safe, and worth it, for each group of copies of \p L to issue
/// the next group's batch. The copies must have no exit but the last latch.
/// \p ExitTest is the condition there, or null if it will test only a counter.
bool shouldLoadAhead(const llvm::Loop &L, const BatchPlan &Plan,
                     llvm::Value *ExitTest, OperationInfo &Ops,
                     MotionFacts &Facts);

} // namespace convergent_unroll

#endif
