//===- Unroller.h - Meets or refuses the requests left ----------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_TRANSFORMS_UNROLLER_H
#define CONVERGENTUNROLL_TRANSFORMS_UNROLLER_H

#include "ConvergentUnroll/Cost/Restraints.h"
#include "ConvergentUnroll/Plan/Settings.h"

namespace convergent_unroll {

/// Gives whether anything changed. Invalidates each function that did.
bool unrollFunctions(llvm::ArrayRef<llvm::Function *> Functions,
                     ModuleContext Context, const Restraints &Held,
                     llvm::FunctionAnalysisManager &FAM);

} // namespace convergent_unroll

#endif
