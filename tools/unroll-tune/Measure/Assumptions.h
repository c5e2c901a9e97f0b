//===- Assumptions.h - What may be assumed of launches ----------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_UNROLL_TUNE_MEASURE_ASSUMPTIONS_H
#define CONVERGENTUNROLL_UNROLL_TUNE_MEASURE_ASSUMPTIONS_H

#include "Prepared.h"
#include "Shared/LaunchValues.h"

namespace convergent_unroll::tune {

/// The facts that held for every launch that the profile saw.
struct HeldFacts {
  /// Alignments, divisors and the block's size, which other inputs often share.
  LaunchFacts Lasting;
  /// The same, but with the value of each integer and of the grid where that
  /// never changed.
  LaunchFacts Exact;

  static HeldFacts find(const PreparedKernel &K, const LaunchValues &Values);
};

/// Whether \p Fact ties a version to one size of the problem.
bool isExact(const LaunchFact &Fact);

/// \p Facts and one more, which the program's launches fail.
LaunchFacts makeMiss(LaunchFacts Facts);

/// Such as "rows % 16 == 0, blockDim.x == 256".
std::string describeFacts(const PreparedKernel &K,
                          llvm::ArrayRef<LaunchFact> Facts);

} // namespace convergent_unroll::tune

#endif
