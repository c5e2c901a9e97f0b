//===- BatchPlan.h - Which loads move, and where to -------------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_PLAN_BATCHING_BATCHPLAN_H
#define CONVERGENTUNROLL_PLAN_BATCHING_BATCHPLAN_H

#include "ConvergentUnroll/Analysis/Motion/LoadMotion.h"
#include <vector>

namespace convergent_unroll {

/// An instruction or a block of a loop's body, as it will be in one of the
/// copies. Code that is not about to be unrolled has only copy 0.
using Instance = std::pair<llvm::Value *, unsigned>;

/// A branch on the way to a block, and whether its condition holds there.
struct Turn {
  Instance Branch;
  bool Holds;
};

/// One instruction that goes up to the batch.
struct Move {
  enum Kind : std::uint8_t {
    /// A load of the batch, which takes its path with it as a condition.
    Load,
    /// Part of an address or a condition that ran whenever the batch does.
    Certain,
    /// The same, but it now runs where it might not have.
    Speculated,
    /// A phi that becomes a select. Its path is the branch that chooses, and
    /// holds if a true condition chooses the phi's first value.
    Choice,
  };
  Kind What;
  Instance Subject;
  llvm::SmallVector<Turn, 0> Path = {};
};

/// Loads that are issued together.
struct LoadBatch {
  /// They go before this instruction, or at the end of this block.
  Instance Point;
  /// Operands come before their users.
  std::vector<Move> Moves = {};
  unsigned Registers = 0;
};

/// How many registers a batch may fill, and what sets that limit.
struct RegisterBudget {
  enum Kind : std::uint8_t {
    Useful,
    LaunchBounds,
    LargestBlock,
    Occupancy,
    /// The back end has said that no batch fits, or it cannot be asked.
    BackEnd,
    Unchecked
  };
  Kind SetBy = Useful;
  unsigned Registers = 0;
  /// Whether a register cap will enforce the limit. If so, a batch that is
  /// loaded ahead may fill the whole budget, and not half.
  bool IsBackedByCap = false;
};

/// What becomes of one load.
struct LoadVerdict {
  Instance Load;
  unsigned Registers;
  /// Which batch it is in, if any.
  std::optional<unsigned> Batch = std::nullopt;
  /// What keeps it out of the batch of the load before it.
  std::optional<Obstacle> Hindered = std::nullopt;
  /// The completely unrolled loop that it came from, if any.
  const llvm::MDNode *FromLoop = nullptr;
};

struct BatchPlan {
  std::vector<LoadBatch> Batches;
  /// Every global load, in the order of execution.
  std::vector<LoadVerdict> Loads;
  RegisterBudget Budget;
  /// Whether the only batch is issued one group of copies early.
  bool LoadsAhead = false;

  /// Whether any batch holds loads of two copies.
  bool spansCopies() const {
    return llvm::any_of(Loads, [&](const LoadVerdict &Load) {
      return Load.Batch &&
             Load.Load.second != Batches[*Load.Batch].Point.second;
    });
  }
  /// Whether the first batch reaches into the last of \p Count copies.
  bool overlapsCopies(unsigned Count) const {
    return llvm::any_of(Loads, [&](const LoadVerdict &Load) {
      return Load.Batch == 0U && Load.Load.second + 1 == Count;
    });
  }
};

} // namespace convergent_unroll

#endif
