//===- Guard.h - When the main loop may run ---------------------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_TRANSFORMS_UNROLL_GUARD_H
#define CONVERGENTUNROLL_TRANSFORMS_UNROLL_GUARD_H

#include "ConvergentUnroll/Plan/LoopPlan.h"

namespace convergent_unroll {

/// The guard of a plan, as values in the loop's preheader.
struct MainGuard {
  /// Steps with each iteration. Another group may run while it is below Limit.
  struct Counter {
    bool IsSigned;
    llvm::Value *Start, *Step, *Limit;
  };

  /// Whether the first group may run.
  llvm::Value *Enter = nullptr;
  llvm::SmallVector<Counter, 1> Counters;
};

/// Adds only straight-line code, and so leaves the function's analyses valid.
MainGuard emitGuard(llvm::Loop &L, const LoopPlan &Plan, const Target &T,
                    llvm::ScalarEvolution &SE);

} // namespace convergent_unroll

#endif
