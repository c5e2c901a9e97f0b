//===- ArgumentUse.h - Whether an array is read or written ------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_ANALYSIS_THREADS_ARGUMENTUSE_H
#define CONVERGENTUNROLL_ANALYSIS_THREADS_ARGUMENTUSE_H

#include "ConvergentUnroll/Analysis/Threads/OperationInfo.h"

namespace convergent_unroll {

/// What a function does to the memory of a pointer argument. Threads can
/// exchange data through it only if it is both read and written.
struct ArgumentUse {
  ArgumentUse(const llvm::Argument &Arg, OperationInfo &Ops);

  bool IsRead = false;
  bool IsWritten = false;
};

} // namespace convergent_unroll

#endif
