//===- Search.h - Finds the fastest correct code ----------------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_UNROLL_TUNE_MEASURE_SEARCH_H
#define CONVERGENTUNROLL_UNROLL_TUNE_MEASURE_SEARCH_H

#include "PausedLaunch.h"
#include "Workshop.h"

namespace convergent_unroll::tune {

/// Has spare cores begin on the code that the search of \p C will want first.
void anticipate(const Contest &C, Workshop &Tools);

/// Measures all that can be measured at the sample \p Index, at which the
/// program has paused. Says whether there was anything.
bool visit(Contest &C, size_t Index, PausedLaunch &Launch, Workshop &Tools);

} // namespace convergent_unroll::tune

#endif
