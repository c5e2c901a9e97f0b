//===- LoopTraits.h - What kind of work a loop does -------------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_COST_LOOPTRAITS_H
#define CONVERGENTUNROLL_COST_LOOPTRAITS_H

#include "ConvergentUnroll/Analysis/Threads/Uniformity.h"

namespace convergent_unroll {

/// What suggests how long a loop runs and what it waits for. These are hints,
/// for choices that are right either way.
struct LoopTraits {
  LoopTraits(const llvm::Loop &L, llvm::ScalarEvolution &SE,
             const llvm::LoopInfo &LI, OperationInfo &Ops, Uniformity &InBlock);

  /// How a counter advances. Of several, the last in this order counts.
  enum StrideKind : std::uint8_t {
    Other,
    /// By less than a warp's width, so the thread walks through the data alone.
    Element,
    /// By a constant of two warps or more: a block size that is written out.
    FixedBlock,
    Block,
    Grid,
  };
  StrideKind Stride = Other;
  /// The likely trip count, or else a constant bound on it.
  std::optional<uint64_t> Trips;
  /// The same over all rounds of the outer loops whose counts are constants.
  std::optional<uint64_t> TripsInNest;
  /// Whether its function has no other loop.
  bool IsOnlyLoop = false;
  /// Whether each block goes through a row of its own: its index is in the
  /// addresses, but has no say in the trips.
  bool HasRowForEachBlock = false;
  /// Whether an iteration hands on more than its counters, as a sum does.
  bool CarriesValues = false;
  bool WritesMemory = false;
  /// The loads from global memory, and those of them that have the same address
  /// in all threads of a block.
  unsigned Loads = 0, CommonLoads = 0;

  bool sums() const { return CarriesValues && !WritesMemory; }
  bool readsAlike() const { return CommonLoads == Loads; }
};

} // namespace convergent_unroll

#endif
