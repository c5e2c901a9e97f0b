//===- Spread.h - How far atomics move a result -----------------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_UNROLL_TUNE_REPLAY_SPREAD_H
#define CONVERGENTUNROLL_UNROLL_TUNE_REPLAY_SPREAD_H

#include "Workbench.h"
#include <map>

namespace convergent_unroll::tune {

/// Floating-point atomics add in another order on each run. This holds one
/// result of the program's kernel, and how far apart its results have been.
/// Regions go by their place in a list that is alike for all code.
class Spread {
public:
  Spread(Workbench &Bench, unsigned NumberBytes)
      : Bench(Bench), NumberBytes(NumberBytes) {}

  /// Keeps a copy of \p Result, as region \p Index of the first run.
  llvm::Error keep(size_t Index, const Region &Result);
  /// Takes in a later run of the program's kernel. It differs from the first.
  llvm::Error widen(size_t Index, const Region &Result);
  /// How far \p Result is from the first run.
  llvm::Expected<Distance> measure(size_t Index, const Region &Result);
  /// Whether two runs have been as far apart, times \p Factor, as each of
  /// \p Distances, which go by region.
  bool covers(const std::map<size_t, Distance> &Distances,
              double Factor = 1) const;
  /// Whether any run has differed from the first.
  bool isWide() const { return IsWide; }

private:
  struct Sample {
    Buffer First;
    /// Of each number, once the region has varied.
    Buffer Lowest, Highest;
    /// Between any two runs.
    Distance Widest;
  };

  Workbench &Bench;
  unsigned NumberBytes;
  std::map<size_t, Sample> Samples;
  bool IsWide = false;
  /// Whether all runs have differed only in ordinary numbers.
  bool IsBounded = true;
};

} // namespace convergent_unroll::tune

#endif
