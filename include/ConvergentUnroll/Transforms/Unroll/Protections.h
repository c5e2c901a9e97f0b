//===- Protections.h - Keeps later passes from misusing copies --*- C++ -*-===//
//
// Working programs tell LLVM things that are not quite true, and get away with
// it because LLVM does not look from one iteration into the next. It does look
// from one copy into the next. So before a loop is copied, LLVM is made to
// forget what it could misuse. DynamicShared.h has one more such case.
//
//===----------------------------------------------------------------------===//

#ifndef CONVERGENTUNROLL_TRANSFORMS_UNROLL_PROTECTIONS_H
#define CONVERGENTUNROLL_TRANSFORMS_UNROLL_PROTECTIONS_H

#include "ConvergentUnroll/Analysis/Threads/OperationInfo.h"

namespace convergent_unroll {

/// Call before the body of \p L is copied.
void protectCopies(llvm::Loop &L, OperationInfo &Ops);

/// Notes that \p F and its callers no longer have stock LLVM's code.
void markChanged(llvm::Function &F);

} // namespace convergent_unroll

#endif
