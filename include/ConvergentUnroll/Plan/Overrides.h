//===- Overrides.h - Counts from the command line ---------------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_PLAN_OVERRIDES_H
#define CONVERGENTUNROLL_PLAN_OVERRIDES_H

#include "ConvergentUnroll/Plan/UnrollRequest.h"
#include "ConvergentUnroll/Tuning/Choice.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Support/Error.h"
#include <set>

namespace convergent_unroll {

/// A choice from the command line: `WHERE=N` or `WHERE=full`, where WHERE is
/// `FILE:LINE`, `KERNEL`, `KERNEL#LOOP` or a loop's key, with an optional
/// `/VERSION`.
struct Override {
  static llvm::Expected<Override> parse(llvm::StringRef Text);

  std::string Text;
  /// A file if there is a line, else a function or a key.
  std::string Name;
  unsigned Line = 0;
  /// Among the function's loops with a pragma, from 1; 0 for all.
  unsigned Ordinal = 0;
  /// The specialised version that it is for, from 1; 0 for all the code.
  unsigned Version = 0;
  LoopChoice Choice;
};

/// Matches overrides with the loops of one module, and remembers which of them
/// have found a loop.
class OverrideTable {
public:
  explicit OverrideTable(std::vector<Override> All);

  bool empty() const { return Overrides.empty(); }
  /// Whether an override may name the loop with this key, by it or by a line.
  bool mayName(llvm::StringRef Key) const {
    return NamesLines || Index.contains(Key);
  }
  /// The counts of the overrides that name a function.
  const std::set<uint64_t> &getCountsForFunctions() const {
    return CountsForFunctions;
  }

  /// \p Ordinal is 0 while the function's loops are not yet numbered.
  const Override *find(const llvm::Loop &L, std::optional<UnrollRequest> Pragma,
                       unsigned Ordinal);

  void warnOfUnused(const llvm::Module &M);

private:
  const Override *findLast(llvm::ArrayRef<std::string> Names, unsigned Version,
                           llvm::function_ref<bool(const Override &)> Applies);

  std::vector<Override> Overrides;
  std::vector<bool> Matched;
  /// The positions in Overrides, by line or else by name.
  llvm::StringMap<llvm::SmallVector<unsigned, 1>> Index;
  std::set<uint64_t> CountsForFunctions;
  bool NamesLines = false;
};

} // namespace convergent_unroll

#endif
