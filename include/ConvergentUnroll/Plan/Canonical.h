//===- Canonical.h - Readies loops for planning -----------------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_PLAN_CANONICAL_H
#define CONVERGENTUNROLL_PLAN_CANONICAL_H

#include "ConvergentUnroll/Plan/Remarks.h"

namespace convergent_unroll {

/// Puts the nests that hold a loop which \p IsWanted in the form that LLVM's
/// utilities expect. Gives whether there were any, and then invalidates the
/// analyses of \p F.
bool canonicalizeLoops(llvm::Function &F,
                       llvm::function_ref<bool(const llvm::Loop &)> IsWanted,
                       llvm::FunctionAnalysisManager &FAM);

/// Refuses the requests of cycles with several entries. Those are no loops to
/// LLVM, so nothing else would see them. Gives whether there were any.
bool refuseIrreducibleCycles(llvm::Function &F,
                             llvm::FunctionAnalysisManager &FAM,
                             RemarkWriter &Remarks, OperationInfo &Ops);

} // namespace convergent_unroll

#endif
