//===- PausedLaunch.h - The tuner's end of a replay -------------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_UNROLL_TUNE_MEASURE_PAUSEDLAUNCH_H
#define CONVERGENTUNROLL_UNROLL_TUNE_MEASURE_PAUSEDLAUNCH_H

#include "Contest.h"
#include "llvm/ADT/SmallPtrSet.h"

namespace convergent_unroll::tune {

/// Has the program replay the launch at which it has paused. What goes wrong is
/// put down to the code that was running, or else skips the kernel; from then
/// on the functions do nothing.
class PausedLaunch {
public:
  PausedLaunch(Channel &Process, Contest &C, Sample &S)
      : Process(Process), C(C), S(S) {}

  void begin(const std::string &HelpersPath);
  /// Loads those of \p Trials that can run.
  void load(const std::vector<Trial *> &Trials);

  struct Run {
    double Microseconds;
    /// Untried unless the results were checked. Only floating-point atomics
    /// give Rounds.
    Verdict Result;
  };
  /// Holds the results against those of \p Standard, if there is one.
  std::optional<Run> run(Trial &T, const Trial *Standard = nullptr);

  /// Lets the program go on. Fails if it cannot, and must be stopped.
  bool resume();

  bool hasLoaded(const Trial &T) const { return Loaded.contains(&T); }
  bool isUsable() const { return !IsLost && C.Skipped.empty(); }

private:
  std::optional<Message> ask(Message Command, Trial *Suspect = nullptr);

  Channel &Process;
  Contest &C;
  Sample &S;
  llvm::SmallPtrSet<const Trial *, 32> Loaded;
  /// The longest that a run of the program's kernel has taken, in seconds.
  double OwnSeconds = 0;
  /// Whether the process can no longer use the GPU.
  bool IsLost = false;
};

} // namespace convergent_unroll::tune

#endif
