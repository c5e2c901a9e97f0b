//===- Writes.h - What version 0.1 asked about writes -----------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_COMPAT_WRITES_H
#define CONVERGENTUNROLL_COMPAT_WRITES_H

#include "ConvergentUnroll/Analysis/Memory/EarlyWrites.h"
#include "llvm/IR/InstIterator.h"

namespace convergent_unroll {

/// All that \p F writes, or nullopt if that could be any memory.
inline std::optional<WrittenMemory> findAllWrites(const llvm::Function &F,
                                                  OperationInfo &Ops) {
  WriteEffects All(Ops.getTarget(F));
  for (const llvm::Instruction &I : llvm::instructions(F))
    All.add(I, Ops);
  return All.get();
}

} // namespace convergent_unroll

#endif
