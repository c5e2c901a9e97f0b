//===- Timing.h - The GPU time of one whole run -----------------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_UNROLL_TUNE_BUILD_TIMING_H
#define CONVERGENTUNROLL_UNROLL_TUNE_BUILD_TIMING_H

#include "Measure/Program.h"
#include <set>

namespace convergent_unroll::tune {

struct Timing {
  struct Total {
    double Microseconds = 0;
    double Launches = 0;
  };
  Total All, Tuned;
  int ExitCode = 0;
  /// The programs and libraries that its CUDA processes had loaded.
  std::set<std::string> Loaded;

  /// Runs \p App once. \p TunedKernels are portable names.
  static llvm::Expected<Timing> take(Program &App,
                                     const std::set<std::string> &TunedKernels);
};

} // namespace convergent_unroll::tune

#endif
