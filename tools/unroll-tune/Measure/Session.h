//===- Session.h - Tunes one program ----------------------------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_UNROLL_TUNE_MEASURE_SESSION_H
#define CONVERGENTUNROLL_UNROLL_TUNE_MEASURE_SESSION_H

#include "Program.h"
#include "Progress.h"
#include "Search.h"

namespace convergent_unroll::tune {

/// Runs the program once for a profile, then as often as its kernels need to be
/// measured, and gives the answer.
class Session {
public:
  /// \p Folder may be filled in between profile() and measure().
  Session(const Prepared &Folder, tools::Arguments Command, Workers &Cores);

  /// Fails at once if measuring would fail later for a reason that is plain
  /// now.
  llvm::Error checkSetup();
  llvm::Error profile();
  /// Without \p Clang, only what the folder holds is tried.
  llvm::Error measure(CandidateCompiler *Clang = nullptr);

  /// Whether the profile shows \p Symbol to be worth measuring.
  bool isWorthwhile(llvm::StringRef Symbol) const;
  /// The architecture of the card that the program uses.
  const std::string &getArch() const { return Arch; }
  Program &getProgram() { return App; }

private:
  /// A kernel's launches, and how many of them have shown their values.
  struct SeenLaunches {
    LaunchValues Values;
    uint64_t Shown = 0;
    uint64_t All = 0;
  };

  void noteValues(const Message &M);
  bool isLight(const KernelProfile &Profile) const;
  Contest *enter(const std::string &Name, llvm::StringRef CardArch);
  bool answerKernel(const Message &M, Channel &Process);
  bool answerPause(const Message &M, Channel &Process);
  bool awaitsMore() const;
  llvm::Error explainIdleRun(const Program::Outcome &Run) const;
  bool restartWithoutGraphs();
  llvm::Error runUntilMeasured();
  std::vector<const Contest *> getContests() const;
  llvm::Error save(bool IsFinal);

  Workshop Tools;
  Program App;
  std::string Arch;
  /// These go by the kernels' portable names.
  std::map<std::string, KernelProfile> Profiles;
  std::map<std::string, SeenLaunches> Seen;
  std::map<std::string, Contest> Contests;
  std::multimap<std::string, const PreparedKernel *> Kernels;
  /// In the order of their first launches.
  std::vector<std::string> Launched;
  double GpuMicroseconds = 0;
  bool HasLaunched = false;
  /// Whether a graph may hold kernels whose arguments cannot be seen.
  bool HasHiddenLaunches = false;
  /// Whether the current run has run kernels ahead of their graph's launch.
  bool HasRunOthersTwice = false;
  /// Whether the current run has taken any contest further.
  bool HasAdvanced = false;
  std::string SaveProblem;
  std::optional<Progress> Meter;
};

llvm::Expected<std::string> findGpu();

} // namespace convergent_unroll::tune

#endif
