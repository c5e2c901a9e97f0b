//===- Trace.h - Which threads ran each operation together ------*- C++ -*-===//

#ifndef UNROLL_CHECK_TRACE_H
#define UNROLL_CHECK_TRACE_H

#include "Thread.h"

namespace convergent_unroll::check {

using Group = llvm::SmallVector<Thread *, MaxWarpSize>;

/// One thread's part in one convergent operation.
struct Event {
  const llvm::Instruction *Source;
  Meeting Meets;
  /// The lanes that the operation names, a barrier's number, or 0.
  std::uint64_t Mask;
  /// The lanes that took part; in a block, a hash of the threads; at a named
  /// barrier, how often it had opened before.
  std::uint64_t Partners;
  unsigned PartnerCount;
};

using Trace = std::vector<Event>;

} // namespace convergent_unroll::check

#endif
