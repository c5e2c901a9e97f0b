//===- RemainderPointers.h - Addresses for the remainder --------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_PLAN_REMAINDERPOINTERS_H
#define CONVERGENTUNROLL_PLAN_REMAINDERPOINTERS_H

#include "ConvergentUnroll/Target/Target.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"

namespace convergent_unroll {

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

} // namespace convergent_unroll

#endif
