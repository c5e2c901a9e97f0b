//===- RemainderPointers.h - Addresses for the remainder --------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_TRANSFORMS_REGISTERS_REMAINDERPOINTERS_H
#define CONVERGENTUNROLL_TRANSFORMS_REGISTERS_REMAINDERPOINTERS_H

#include "ConvergentUnroll/Plan/RemainderPointers.h"

namespace convergent_unroll {

/// Adds the pointers to \p L, as yet unused. Call before its main loop is split
/// off.
llvm::SmallVector<llvm::PHINode *, 0>
addRemainderPointers(llvm::Loop &L, const RemainderPointerPlan &Plan,
                     llvm::ScalarEvolution &SE);

/// Call after that, to have the remainder's accesses use them.
void useRemainderPointers(const RemainderPointerPlan &Plan,
                          llvm::ArrayRef<llvm::PHINode *> Pointers);

} // namespace convergent_unroll

#endif
