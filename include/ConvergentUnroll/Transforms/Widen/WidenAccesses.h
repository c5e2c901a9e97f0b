//===- WidenAccesses.h - Frees accesses that clang holds back ---*- C++ -*-===//

#ifndef CONVERGENTUNROLL_TRANSFORMS_WIDEN_WIDENACCESSES_H
#define CONVERGENTUNROLL_TRANSFORMS_WIDEN_WIDENACCESSES_H

#include "ConvergentUnroll/Plan/PassSetup.h"

namespace convergent_unroll {

/// In the automatic mode, removes from a kernel what keeps its accesses narrow
/// or in order where nvcc's are not.
struct WidenAccessesPass : llvm::PassInfoMixin<WidenAccessesPass> {
  PassSetup Setup;
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &) const;
};

} // namespace convergent_unroll

#endif
