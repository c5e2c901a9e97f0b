//===- PinnedValues.h - What each copy must finish --------------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_PLAN_PINNEDVALUES_H
#define CONVERGENTUNROLL_PLAN_PINNEDVALUES_H

#include "llvm/Analysis/LoopInfo.h"

namespace convergent_unroll {

/// The values that each of \p Count copies of \p L should finish before the
/// next begins, because deferring that work would hold many registers.
llvm::SmallVector<llvm::Instruction *, 0> findValuesToPin(const llvm::Loop &L,
                                                          unsigned Count);

} // namespace convergent_unroll

#endif
