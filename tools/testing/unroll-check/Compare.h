//===- Compare.h - Whether two runs are the same by the rule ----*- C++ -*-===//

#ifndef UNROLL_CHECK_COMPARE_H
#define UNROLL_CHECK_COMPARE_H

#include "Run.h"

namespace convergent_unroll::check {

/// Describes the first difference in partners or, failing that, in memory.
std::optional<std::string> findDifference(const Outcome &Before,
                                          const Outcome &After);

} // namespace convergent_unroll::check

#endif
