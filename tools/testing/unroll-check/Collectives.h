//===- Collectives.h - What partners get from an operation ------*- C++ -*-===//

#ifndef UNROLL_CHECK_COLLECTIVES_H
#define UNROLL_CHECK_COLLECTIVES_H

#include "Thread.h"

namespace convergent_unroll::check {

/// Gives results to \p Partners, which wait at one operation, in the order of
/// their indices.
llvm::Error runCollective(llvm::ArrayRef<Thread *> Partners, unsigned WarpSize);

} // namespace convergent_unroll::check

#endif
