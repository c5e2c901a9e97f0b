//===- LaneAccess.h - What one access of a warp costs -----------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_UNROLL_REPORT_MODEL_LANEACCESS_H
#define CONVERGENTUNROLL_UNROLL_REPORT_MODEL_LANEACCESS_H

#include "ConvergentUnroll/Analysis/Source/Launches.h"
#include "MemoryModel.h"
#include <string>

namespace llvm {
class Instruction;
class Value;
} // namespace llvm

namespace convergent_unroll {

/// What an access costs, over the warps and iterations that were evaluated.
struct AccessCost {
  /// The request with the most transactions, to draw. Its addresses count from
  /// a multiple of MemoryModel::Period.
  WarpRequest Request;
  RequestCost Worst;
  /// The transactions of the cheapest request.
  unsigned Fewest = 0;
};

struct LaneAccess {
  const llvm::Instruction *Inst = nullptr;
  AccessKind Kind = AccessKind::Load;
  /// Global or Shared.
  MemorySpace Space = MemorySpace::Global;
  /// The argument or variable that is accessed; null if there is no single one.
  const llvm::Value *Object = nullptr;
  /// What a lane moves in one request.
  unsigned Bytes = 0;
  /// The requests that a wide or under-aligned access is split into.
  unsigned Pieces = 1;
  bool UnderThreadDependentBranch = false;

  /// Nothing if the answer depends on a value that is not known.
  std::optional<AccessCost> Cost;
  /// Without a cost, a clause: "the address depends on data loaded from 'a'".
  std::string WhyUnknown;
  /// Without a cost, the load, argument or call in the way, if there is one.
  const llvm::Value *DependsOn = nullptr;
  /// Clauses that the cost rests on: "every lane passes the test against 'n'".
  /// That arrays start at a multiple of 128 bytes goes without saying.
  llvm::SmallVector<std::string, 1> Assumptions;
};

} // namespace convergent_unroll

#endif
