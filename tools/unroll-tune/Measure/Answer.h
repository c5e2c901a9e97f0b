//===- Answer.h - From measurements to choices ------------------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_UNROLL_TUNE_MEASURE_ANSWER_H
#define CONVERGENTUNROLL_UNROLL_TUNE_MEASURE_ANSWER_H

#include "Contest.h"

namespace convergent_unroll::tune {

/// What becomes of one measured kernel.
struct Decision {
  const Contest *Of;
  /// Null if the program's own kernel stays.
  const Trial *Code;

  /// What gives Code, which must not be null.
  const Candidate &getSetting() const;
  /// The microseconds of all its launches.
  double getTime() const;
  double getSaving() const;
};

/// Decides the kernels that are fully measured, the largest saving first.
std::vector<Decision> decide(llvm::ArrayRef<const Contest *> Contests);

} // namespace convergent_unroll::tune

#endif
