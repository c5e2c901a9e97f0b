//===- Instructions.h - Small questions about code --------------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_SUPPORT_INSTRUCTIONS_H
#define CONVERGENTUNROLL_SUPPORT_INSTRUCTIONS_H

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/InstrTypes.h"

namespace convergent_unroll {

inline bool isConvergentCall(const llvm::Instruction &I) {
  const auto *Call = llvm::dyn_cast<llvm::CallBase>(&I);
  return Call && Call->isConvergent();
}

/// Whether \p Holds for any instruction of \p L.
inline bool anyIn(const llvm::Loop &L,
                  llvm::function_ref<bool(llvm::Instruction &)> Holds) {
  return llvm::any_of(L.blocks(), [&](llvm::BasicBlock *BB) {
    return llvm::any_of(*BB, Holds);
  });
}

} // namespace convergent_unroll

#endif
