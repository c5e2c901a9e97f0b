//===- Scheduler.h - Decides which threads run together ---------*- C++ -*-===//

#ifndef UNROLL_CHECK_SCHEDULER_H
#define UNROLL_CHECK_SCHEDULER_H

#include "Trace.h"

namespace convergent_unroll::check {

/// Runs one block to its end, and gives each thread's trace.
llvm::Expected<std::vector<Trace>> runBlock(Machine &Host,
                                            const Routine &Kernel,
                                            llvm::ArrayRef<Scalar> Arguments,
                                            unsigned Block);

} // namespace convergent_unroll::check

#endif
