//===- Replay.h - Runs one launch again and again ---------------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_UNROLL_TUNE_REPLAY_REPLAY_H
#define CONVERGENTUNROLL_UNROLL_TUNE_REPLAY_REPLAY_H

#include "ProgramState.h"
#include "SavedMemory.h"
#include "Shared/Channel.h"
#include "Workbench.h"
#include "llvm/ADT/StringMap.h"

namespace convergent_unroll::tune {

/// Runs a launch that the program is about to make with other code, always from
/// the same memory. Each piece of code goes by a name; "program" is its own.
class Replay {
public:
  Replay(const Launch &L, const ProgramState &Program)
      : Original(L), Program(Program) {}
  Replay(const Replay &) = delete;
  Replay &operator=(const Replay &) = delete;
  ~Replay();

  /// Fails, with the reason, if the launch cannot be replayed safely. The
  /// answer gives the largest block that the program's kernel can launch.
  llvm::Expected<Message> begin(const Message &Kernel);
  /// Loads \p Cubins, and returns why for each that cannot run.
  llvm::Expected<Message> load(llvm::ArrayRef<Message> Cubins);
  /// Returns the time, and with \p Check whether the results are the program's.
  llvm::Expected<Message> run(llvm::StringRef Name, bool Check);
  /// Puts the program's memory back.
  llvm::Error finish();

private:
  struct Code {
    CUfunction Function = nullptr;
    /// This module's copy of each of Variables; empty where it has none.
    std::vector<Region> Variables;
  };

  llvm::Error findProgramVariables();
  llvm::Error checkFits(CUfunction Candidate) const;
  llvm::Expected<Code> loadCode(const std::string &Path);
  llvm::Error save();
  llvm::Expected<double> launch(const Code &C);
  std::vector<Region> getRegions(const Code &C) const;
  llvm::Error keepReference();
  llvm::Expected<bool> matchesReference(const Code &C);

  Launch Original;
  const ProgramState &Program;
  std::string Symbol;
  std::vector<std::string> Variables;
  std::vector<int64_t> PaddedParameters;
  std::vector<std::pair<int, size_t>> CooperativeBlocks;
  std::vector<Region> Allocations;
  std::vector<Region> Warm;

  Workbench Bench;
  std::vector<CUmodule> Modules;
  llvm::StringMap<Code> Codes;
  std::optional<SavedMemory> Saved;

  /// A hash of what the program's own code leaves in each region.
  std::optional<std::vector<Word>> Reference;
};

} // namespace convergent_unroll::tune

#endif
