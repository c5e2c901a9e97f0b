//===- NamedBarriers.h - PTX's sixteen barriers of a block ------*- C++ -*-===//

#ifndef UNROLL_CHECK_NAMEDBARRIERS_H
#define UNROLL_CHECK_NAMEDBARRIERS_H

#include "Trace.h"

namespace convergent_unroll::check {

/// Barriers that warps find by number, from any instruction. A warp arrives
/// when all its live lanes have come, and counts as a whole warp's threads.
class NamedBarriers {
public:
  NamedBarriers(unsigned WarpSize, std::vector<Trace> &Traces)
      : WarpSize(WarpSize), Traces(Traces) {}

  /// Lets warps arrive, and opens the barriers that are then complete. Says
  /// whether anything happened.
  llvm::Expected<bool> advance(llvm::ArrayRef<Group> Warps);

private:
  struct Barrier {
    /// How often it has opened.
    unsigned Round = 0;
    /// The threads that it waits for, or 0 for all that are live.
    unsigned Expected = 0;
    unsigned WarpsArrived = 0;
    History Arrived;
    Group Waiting;
  };

  bool isReady(const Group &Warp) const;
  llvm::Error arrive(const Group &Warp);
  llvm::Expected<bool> openIfComplete(Barrier &B, unsigned LiveWarps) const;

  unsigned WarpSize;
  std::vector<Trace> &Traces;
  std::array<Barrier, 16> Barriers;
};

} // namespace convergent_unroll::check

#endif
