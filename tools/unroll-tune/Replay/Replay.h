//===- Replay.h - Runs one launch again and again ---------------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_UNROLL_TUNE_REPLAY_REPLAY_H
#define CONVERGENTUNROLL_UNROLL_TUNE_REPLAY_REPLAY_H

#include "Graphs.h"
#include "ProgramState.h"
#include "SavedMemory.h"
#include "Shared/Channel.h"
#include "Spread.h"
#include "llvm/ADT/StringMap.h"

namespace convergent_unroll::tune {

/// Runs a launch that the program is about to make with other code, always from
/// the same memory. Each piece of code goes by a name; "program" is its own.
class Replay {
public:
  /// \p Before is the part of its graph that has to run ahead of \p L.
  Replay(Launch L, llvm::ArrayRef<GraphStep> Before,
         const ProgramState &Program)
      : Original(std::move(L)), Before(Before), Program(Program) {}
  Replay(const Replay &) = delete;
  Replay &operator=(const Replay &) = delete;
  ~Replay();

  /// Fails, with the reason, if the launch cannot be replayed safely. The
  /// answer gives the largest block that the program's kernel can launch.
  llvm::Expected<Message> begin(const Message &Kernel);
  /// Loads \p Cubins, and returns why for each that cannot run.
  llvm::Expected<Message> load(llvm::ArrayRef<Message> Cubins);
  /// Returns the time. Unless \p Against is empty, it also says whether the
  /// results are the "same" as that code's, or "close": within the spread of
  /// the program's floating-point atomics.
  llvm::Expected<Message> run(llvm::StringRef Name, llvm::StringRef Against);
  /// Puts the program's memory back.
  llvm::Error finish();

private:
  struct Code {
    CUfunction Function = nullptr;
    /// This module's copy of each of Variables; empty where it has none.
    std::vector<Region> Variables;
    /// A hash of what it leaves in each region, if others are held against it.
    std::optional<std::vector<Word>> Result;
  };

  llvm::Error findProgramVariables();
  llvm::Error findAllocations(bool WantsWarm);
  llvm::Error checkFits(CUfunction Candidate) const;
  llvm::Expected<Code> loadCode(const std::string &Path);
  llvm::Error save();
  llvm::Error restoreAndForget();
  llvm::Expected<double> launch(const Code &C);
  std::vector<Region> getRegions(const Code &C) const;
  llvm::Expected<std::vector<Word>> hashResult(const Code &C);
  llvm::Error keepResult(Code &C);
  llvm::Expected<bool>
  isWithinSpread(const std::map<size_t, Distance> &Distances);
  llvm::Expected<Message> check(const Code &C, const Code &Standard);

  Launch Original;
  llvm::ArrayRef<GraphStep> Before;
  const ProgramState &Program;
  std::string Symbol;
  std::vector<std::string> Variables;
  std::vector<int64_t> PaddedParameters;
  bool IsEverCooperative = false;
  /// Of the numbers that the kernel adds atomically; 0 if there are none.
  unsigned AtomicBytes = 0;
  /// Whether the kernel can reach memory that is not among Allocations.
  bool NeedsCheckpoint = false;

  SavedMemory BeforeGraph;
  std::vector<Buffer> ManagedCopies;
  std::vector<Region> Allocations;
  std::vector<Region> Warm;

  Workbench Bench;
  std::vector<CUmodule> Modules;
  llvm::StringMap<Code> Codes;
  std::optional<SavedMemory> Saved;
  /// A hash of each region as it was saved.
  std::vector<Word> Untouched;
  /// The allocations that a checked run has changed. Only those need to be put
  /// back between runs.
  std::set<size_t> Written;
  std::optional<Spread> OwnSpread;
  /// The runs of the program's kernel that near misses have cost.
  unsigned ExtraRuns = 0;
  double ExtraMicroseconds = 0;
};

} // namespace convergent_unroll::tune

#endif
