//===- VersionSearch.h - Finds facts that pay -------------------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_UNROLL_TUNE_MEASURE_VERSIONSEARCH_H
#define CONVERGENTUNROLL_UNROLL_TUNE_MEASURE_VERSIONSEARCH_H

#include "Referee.h"

namespace convergent_unroll::tune {

/// What the search begins with if \p Plain is the best code without facts.
std::vector<Recipe> getFirstVersions(const Contest &C, const Recipe &Plain);

/// Looks for versions that beat \p Plain, the best code without facts, at the
/// heaviest sample. Each that may be chosen gets its Trial::Miss.
void searchVersions(Contest &C, const Trial &Plain, PausedLaunch &Launch,
                    Referee &Judge, Workshop &Tools);

} // namespace convergent_unroll::tune

#endif
