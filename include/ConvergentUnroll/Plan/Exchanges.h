//===- Exchanges.h - Restrict pointers that threads share -------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_PLAN_EXCHANGES_H
#define CONVERGENTUNROLL_PLAN_EXCHANGES_H

#include "ConvergentUnroll/Analysis/Threads/OperationInfo.h"
#include "llvm/IR/ValueHandle.h"

namespace convergent_unroll {

/// To LLVM, `__restrict__` rules out other threads' accesses too, so no barrier
/// affects such memory. A loop mostly keeps its passes from acting on that, and
/// its copies would not: one copy's load would stand in for the next one's.
struct ExchangePlan {
  /// Each may carry what is left of an inlined function's `__restrict__`.
  llvm::SmallVector<llvm::WeakVH, 0> Barriers;
  /// Those through which threads may exchange data across the barriers.
  llvm::SmallVector<llvm::Argument *, 0> Arguments;
};

ExchangePlan planExchanges(const llvm::Loop &L, OperationInfo &Ops);

} // namespace convergent_unroll

#endif
