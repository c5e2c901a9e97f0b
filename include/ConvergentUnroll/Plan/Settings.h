//===- Settings.h - What the command line decides ---------------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_PLAN_SETTINGS_H
#define CONVERGENTUNROLL_PLAN_SETTINGS_H

#include "ConvergentUnroll/Plan/LoopMetadata.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Error.h"
#include <set>

namespace convergent_unroll {

/// A choice from the command line: `WHERE=N` or `WHERE=full`, where WHERE is
/// `FILE:LINE`, `KERNEL`, `KERNEL#LOOP` or a loop's key.
struct Override {
  static llvm::Expected<Override> parse(llvm::StringRef Text);

  std::string Text;
  /// A file if there is a line, else a function or a key.
  std::string Name;
  unsigned Line = 0;
  /// Among the function's loops with a pragma, from 1; 0 for all.
  unsigned Ordinal = 0;
  /// 0 to unroll completely.
  uint64_t Count = 0;
  bool Matched = false;
  bool BatchLoads = true;
};

/// Shared by the passes of one pipeline.
struct Settings {
  /// In instructions, for one loop nest.
  uint64_t MaxSize;
  bool BatchLoads;
  std::vector<Override> Overrides;
  unsigned OptLevel = 3;
  bool Automatic = false;
  bool ListLoops = false;
  bool ChoosesCaps = true;
  std::string TuningPath = {};

  /// What the tuning file says of the module at hand, by key and by kernel.
  llvm::StringMap<UnrollRequest> TunedLoops = {};
  llvm::StringMap<unsigned> RegisterCaps = {};
  /// The positions in Overrides, by line or else by name.
  llvm::StringMap<llvm::SmallVector<unsigned, 1>> OverrideIndex = {};
  /// The counts of the overrides that name a function.
  std::set<uint64_t> CountsForFunctions = {};

  /// Reads the entries of the tuning file that apply to \p M.
  llvm::Error loadTuning(const llvm::Module &M);

  /// Whether a loop can get a request without having a pragma.
  bool namesLoops() const { return !Overrides.empty() || !TunedLoops.empty(); }

  /// The request of \p L after overrides and tuning, if the loop is the
  /// plugin's business. \p Ordinal is 0 while the function's loops are not yet
  /// final.
  std::optional<UnrollRequest> getRequest(const llvm::Loop &L,
                                          unsigned Ordinal = 0);
  /// The counts that \p L may get. Which of the overrides for a function reach
  /// it is not known until inlining is done.
  llvm::SmallVector<unsigned, 1> getPossibleCounts(const llvm::Loop &L);
  bool batchesLoadsIn(const llvm::Function &F) const;
  void warnOfUnusedOverrides(const llvm::Module &M);
};

} // namespace convergent_unroll

#endif
