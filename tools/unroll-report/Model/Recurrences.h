//===- Recurrences.h - The dependence that bounds a loop --------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_UNROLL_REPORT_MODEL_RECURRENCES_H
#define CONVERGENTUNROLL_UNROLL_REPORT_MODEL_RECURRENCES_H

#include "IterationGraph.h"
#include "llvm/IR/PassManager.h"
#include <string>
#include <vector>

namespace llvm {
class Instruction;
class Loop;
} // namespace llvm

namespace convergent_unroll {

struct RecurrenceStep {
  const llvm::Instruction *Inst;
  /// "load from global memory 'ends'", "add", "branch".
  std::string What;
  unsigned Latency;
  /// How the next step, or the first after the last, depends on this one.
  DependenceKind Feeds;
};

/// A cycle of dependences that leads from one iteration to a later one.
struct Recurrence {
  /// In the order of execution, without phis, casts and jumps.
  std::vector<RecurrenceStep> Chain;
  /// The iterations that the cycle spans.
  unsigned Distance = 1;
  /// Cycles once around, by the FPGA latency table; on a GPU only a ranking.
  unsigned Latency = 0;
  /// The slowest load in the chain, or null.
  const llvm::Instruction *Load = nullptr;
  /// Only a counter's increment, which limits nothing.
  bool IsCounter = false;
};

/// The recurrence of \p L with the most latency for each iteration, if any.
std::optional<Recurrence>
findBoundingRecurrence(const llvm::Loop &L, llvm::FunctionAnalysisManager &FAM,
                       const Target &T);

/// The distance of \p R in iterations of the source, where one iteration of the
/// unrolled loop \p L holds \p Copies of those.
unsigned getSourceDistance(const Recurrence &R, const llvm::Loop &L,
                           unsigned Copies);

} // namespace convergent_unroll

#endif
