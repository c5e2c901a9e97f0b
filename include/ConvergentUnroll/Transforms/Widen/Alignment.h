//===- Alignment.h - Lets the back end join accesses ------------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_TRANSFORMS_WIDEN_ALIGNMENT_H
#define CONVERGENTUNROLL_TRANSFORMS_WIDEN_ALIGNMENT_H

#include "llvm/IR/PassManager.h"
#include "llvm/Support/Alignment.h"

namespace convergent_unroll {

/// The alignment that the widest access needs.
inline constexpr llvm::Align Widest = llvm::Align::Constant<16>();

/// Aligns the private arrays of \p F for wide accesses, and gives each load and
/// store the alignment that its address is known to have.
void alignAccesses(llvm::Function &F, llvm::FunctionAnalysisManager &FAM);

} // namespace convergent_unroll

#endif
