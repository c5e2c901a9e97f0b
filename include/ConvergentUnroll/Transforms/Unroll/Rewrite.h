//===- Rewrite.h - Carries out a function's plans ---------------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_TRANSFORMS_UNROLL_REWRITE_H
#define CONVERGENTUNROLL_TRANSFORMS_UNROLL_REWRITE_H

#include "ConvergentUnroll/Plan/FunctionPlan.h"

namespace convergent_unroll {

/// Decides nothing, and invalidates the analyses of \p F.
void rewriteFunction(llvm::Function &F, FunctionPlan &Plan, OperationInfo &Ops,
                     llvm::FunctionAnalysisManager &FAM);

} // namespace convergent_unroll

#endif
