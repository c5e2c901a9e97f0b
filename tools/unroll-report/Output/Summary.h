//===- Summary.h - The report's totals --------------------------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_UNROLL_REPORT_OUTPUT_SUMMARY_H
#define CONVERGENTUNROLL_UNROLL_REPORT_OUTPUT_SUMMARY_H

#include "unroll-report/Model/Report.h"

namespace convergent_unroll::report {

/// Everything is counted as it is shown: a template is one kernel, and a pragma
/// is one pragma in all its instances.
struct Totals {
  unsigned Pragmas = 0;
  unsigned Dropped = 0;
  unsigned DroppedByStock = 0;
  /// The kernels that lose occupancy or block size.
  unsigned Losses = 0;
  unsigned Spilling = 0;
  unsigned UsingStack = 0;
};
Totals getTotals(const Report &R);
/// The totals as a sentence.
std::string summarize(const Report &R);

/// For each input, one line that stands for the findings with nothing to mend.
std::vector<Message> summarizeWhatIsFine(const Report &R);

} // namespace convergent_unroll::report

#endif
