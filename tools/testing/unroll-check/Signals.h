//===- Signals.h - A block's flags and mbarriers ----------------*- C++ -*-===//

#ifndef UNROLL_CHECK_SIGNALS_H
#define UNROLL_CHECK_SIGNALS_H

#include "Races.h"

namespace convergent_unroll::check {

/// PTX's barrier in shared memory. A phase ends when its last arrival comes.
struct Mbarrier {
  unsigned Expected = 0;
  unsigned Pending = 0;
  std::uint64_t Phase = 0;
  /// What the threads that have arrived had done by then.
  History Arrived;
  /// The same, at the end of the last phase.
  History Completed;
};

/// How threads of one block tell each other to go on, apart from barriers.
struct Signals {
  /// By address, what the atomic and volatile stores to it have released.
  llvm::DenseMap<std::uint64_t, History> Flags;
  /// By address.
  llvm::DenseMap<std::uint64_t, Mbarrier> Mbarriers;
  /// Grows with each change that a waiting thread might notice.
  std::uint64_t Sent = 0;
};

} // namespace convergent_unroll::check

#endif
