//===- Samples.h - Which launches stand for the rest ------------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_UNROLL_TUNE_MEASURE_SAMPLES_H
#define CONVERGENTUNROLL_UNROLL_TUNE_MEASURE_SAMPLES_H

#include "Shared/Channel.h"
#include <map>

namespace convergent_unroll::tune {

/// A launch to replay.
struct Sample {
  /// Nothing means the kernel's first launch, whatever its shape.
  std::optional<Shape> Size;
  /// How many launches of that shape come before it.
  int64_t Index = 0;
  /// How many times its own time the launches that it stands for take.
  double Weight = 1;
  /// The share of the kernel's time that launches like it take; 0 if unknown.
  double Coverage = 0;

  /// How far its measurement has come.
  bool IsScreened = false;
  bool IsConfirmed = false;
  double SecondsSpent = 0;
};

/// The end of a sentence that says how much of their kernel's time \p Samples
/// cover. Empty without a profile.
std::string describeCoverage(llvm::ArrayRef<Sample> Samples);

/// What the profile says about one kernel.
class KernelProfile {
public:
  /// Takes one item of a `profile` message.
  void add(const Message &Launches);
  void noteCapture(const Message &Change);

  /// Launches that differ in shape or length, the heaviest first, until those
  /// like them take 90% of the kernel's time.
  std::vector<Sample> chooseSamples() const;

  /// Has the other launches stand for those from graphs. Does nothing, and says
  /// so, unless there are both kinds.
  bool leaveOutGraphs();

  std::string Arch;
  double Microseconds = 0;
  bool IsEverCooperative = false;

private:
  struct Group {
    Shape Size;
    int64_t Index;
    double Count;
    double Microseconds;
    bool IsInGraph;

    double getDistance(const Group &Other) const;
  };
  std::vector<Group> Groups;
  /// From this index on, each launch of a shape was made while another stream
  /// was captured, which a replay would spoil.
  std::map<Shape, int64_t> OutOfReachFrom;
};

} // namespace convergent_unroll::tune

#endif
