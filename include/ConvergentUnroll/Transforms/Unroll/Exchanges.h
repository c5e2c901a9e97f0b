//===- Exchanges.h - Restrict pointers that threads share -------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_TRANSFORMS_UNROLL_EXCHANGES_H
#define CONVERGENTUNROLL_TRANSFORMS_UNROLL_EXCHANGES_H

#include "ConvergentUnroll/Analysis/Threads/OperationInfo.h"
#include "ConvergentUnroll/Plan/Exchanges.h"
#include "llvm/IR/ValueHandle.h"

namespace convergent_unroll {

/// Takes `noalias` from the barriers and the arguments, and from the arguments
/// of callers, into which the copies may yet be inlined.
void protectExchanges(const ExchangePlan &Plan);

} // namespace convergent_unroll

#endif
