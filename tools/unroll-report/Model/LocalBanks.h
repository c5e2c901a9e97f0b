//===- LocalBanks.h - Conflicts in an FPGA's local memory -------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_UNROLL_REPORT_MODEL_LOCALBANKS_H
#define CONVERGENTUNROLL_UNROLL_REPORT_MODEL_LOCALBANKS_H

#include "MemoryModel.h"
#include "llvm/IR/PassManager.h"
#include <string>
#include <vector>

namespace llvm {
class Instruction;
class Loop;
} // namespace llvm

namespace convergent_unroll {

enum class BankConflict : std::uint8_t {
  /// The banks are provably distinct, or have ports enough.
  None,
  /// Some accesses may hit one bank, so they need arbitration.
  Possible,
  /// Some accesses always hit one bank and share its port.
  Certain,
};

/// Two or more loads, or stores, of one on-chip array in one iteration.
struct BankGroup {
  /// The innermost loop that remains around them, or null.
  const llvm::Loop *L = nullptr;
  const llvm::Value *Array = nullptr;
  AccessKind Kind = AccessKind::Load;
  std::vector<const llvm::Instruction *> Accesses;
  /// From `numbanks` and `bankwidth`, or else chosen to suit the accesses.
  unsigned Banks = 0;
  unsigned BankWidth = 0;
  /// Whether they may run in any order: loads, and stores that cannot overlap.
  bool Independent = true;
  BankConflict Conflict = BankConflict::None;
  /// A load that an index of a possible conflict depends on, or null.
  const llvm::Instruction *IndexLoad = nullptr;
  /// The cycles that the accesses take at worst.
  unsigned Cycles = 1;
  /// All of the above, as a sentence without its full stop.
  std::string Explanation;
  /// The accesses of this kind that one bank serves in a cycle.
  unsigned Ports = 1;
  /// The most accesses that may need one bank.
  unsigned Contenders = 1;
};

/// Includes the copies of loops that were unrolled completely.
std::vector<BankGroup> findBankGroups(llvm::Function &Kernel,
                                      llvm::FunctionAnalysisManager &FAM,
                                      const Target &T);

} // namespace convergent_unroll

#endif
