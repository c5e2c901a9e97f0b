//===- RemainderPointers.h - Addresses for the remainder --------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_TRANSFORMS_REGISTERS_REMAINDERPOINTERS_H
#define CONVERGENTUNROLL_TRANSFORMS_REGISTERS_REMAINDERPOINTERS_H

#include "llvm/ADT/APInt.h"
#include "llvm/ADT/ArrayRef.h"

namespace llvm {
class Instruction;
class Loop;
class PHINode;
class SCEVAddRecExpr;
class ScalarEvolution;
} // namespace llvm

namespace convergent_unroll {

class Target;

/// The pointers that walk through global memory as a loop's accesses do.
struct RemainderPointerPlan {
  struct Access {
    llvm::Instruction *I;
    /// A position in Pointers.
    size_t Pointer;
    llvm::APInt Offset;
  };
  llvm::SmallVector<const llvm::SCEVAddRecExpr *, 0> Pointers;
  llvm::SmallVector<Access, 0> Accesses;
};

RemainderPointerPlan planRemainderPointers(const llvm::Loop &L,
                                           llvm::ScalarEvolution &SE,
                                           const Target &T);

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
