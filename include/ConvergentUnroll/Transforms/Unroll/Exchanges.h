//===- Exchanges.h - Restrict pointers that threads share -------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_TRANSFORMS_UNROLL_EXCHANGES_H
#define CONVERGENTUNROLL_TRANSFORMS_UNROLL_EXCHANGES_H

#include "llvm/Analysis/LoopInfo.h"

namespace convergent_unroll {

/// To LLVM, `__restrict__` rules out other threads' accesses too, so no barrier
/// affects such memory. A loop mostly keeps its passes from acting on that, and
/// its copies would not: one copy's load would stand in for the next one's.
///
/// So if \p L has a barrier, this takes `noalias` from the barrier, and from
/// each argument through which threads may exchange data in \p L. That includes
/// the arguments of callers, into which the copies may yet be inlined.
void protectExchanges(llvm::Loop &L);

} // namespace convergent_unroll

#endif
