//===- Facts.h - Tests and assumes facts of a launch ------------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_TRANSFORMS_SPECIALISE_FACTS_H
#define CONVERGENTUNROLL_TRANSFORMS_SPECIALISE_FACTS_H

#include "ConvergentUnroll/Analysis/Threads/OperationInfo.h"
#include "ConvergentUnroll/Tuning/Expectation.h"
#include "llvm/IR/IRBuilder.h"

namespace convergent_unroll {

/// An error says why \p Fact cannot be true of \p Kernel, or cannot be tested.
llvm::Error checkFact(const LaunchFact &Fact, llvm::Function &Kernel,
                      const Target &T);

/// Emits an i1 that tells whether \p Fact, which has been checked, holds. The
/// builder must be at the kernel's entry, where no argument has been changed.
llvm::Value *emitFactTest(const LaunchFact &Fact, llvm::IRBuilderBase &Builder,
                          const Target &T);

/// Builds \p Fact into \p Version, if it is about a whole argument.
void assumeOfArgument(const LaunchFact &Fact, llvm::Function &Version);

/// Builds \p Fact into what \p Version reads of a field, its block or its grid.
/// Inlining brings more such reads, so this can be repeated.
void assumeOfReads(const LaunchFact &Fact, llvm::Function &Version,
                   OperationInfo &Ops);

} // namespace convergent_unroll

#endif
