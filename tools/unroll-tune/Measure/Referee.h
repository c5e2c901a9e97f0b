//===- Referee.h - Whether code gives the program's result ------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_UNROLL_TUNE_MEASURE_REFEREE_H
#define CONVERGENTUNROLL_UNROLL_TUNE_MEASURE_REFEREE_H

#include "PausedLaunch.h"
#include "Workshop.h"

namespace convergent_unroll::tune {

/// Judges trials at one sample.
class Referee {
public:
  Referee(Contest &C, size_t Sample, PausedLaunch &Launch, Workshop &Tools)
      : C(C), Sample(Sample), Launch(Launch), Tools(Tools) {}

  /// Compares the program's kernel with itself, and skips the kernel if it
  /// varies. The times count as its screening.
  void checkProgram(unsigned Runs);
  /// Runs \p T, which must be loaded, and judges it. Gives the microseconds.
  std::optional<double> check(Trial &T);

private:
  bool gives(Verdict Wanted, Trial &T, const Trial &Standard);
  Trial *findOriginal();
  bool differsOnlyInFusing(Trial &T);

  Contest &C;
  size_t Sample;
  PausedLaunch &Launch;
  Workshop &Tools;
  bool HasDoubtedProgram = false;
  /// Code whose PTX is at hand and that leaves the program's bits, or null.
  std::optional<Trial *> Original;
};

} // namespace convergent_unroll::tune

#endif
