//===- Protections.h - Keeps later passes from misusing copies --*- C++ -*-===//
//
// Working programs tell LLVM things that are not quite true, and get away with
// it because LLVM does not look from one iteration into the next. It does look
// from one copy into the next. So before a loop is copied, LLVM is made to
// forget what it could misuse. DynamicShared.h has one more such case.
//
// In a specialised version, LLVM itself makes copies that it would not make of
// the general code, since the facts tell it trip counts.
//
//===----------------------------------------------------------------------===//

#ifndef CONVERGENTUNROLL_TRANSFORMS_UNROLL_PROTECTIONS_H
#define CONVERGENTUNROLL_TRANSFORMS_UNROLL_PROTECTIONS_H

#include "ConvergentUnroll/Analysis/Threads/OperationInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"

namespace convergent_unroll {

/// Call before the body of \p L is copied.
void protectCopies(llvm::Loop &L, OperationInfo &Ops);

/// Protects all of \p F, a version or its copy of a callee, but for what
/// depends on a loop.
void protectVersion(llvm::Function &F, OperationInfo &Ops);

/// Protects \p L, a loop of such a function, if LLVM could now unroll it.
void protectLoopOfVersion(llvm::Loop &L, llvm::ScalarEvolution &SE,
                          OperationInfo &Ops);

/// Notes that \p F and its callers no longer have stock LLVM's code.
void markChanged(llvm::Function &F);

} // namespace convergent_unroll

#endif
