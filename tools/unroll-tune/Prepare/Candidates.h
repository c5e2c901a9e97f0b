//===- Candidates.h - Which choices to compile ------------------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_UNROLL_TUNE_PREPARE_CANDIDATES_H
#define CONVERGENTUNROLL_UNROLL_TUNE_PREPARE_CANDIDATES_H

#include "Measure/Prepared.h"
#include "llvm/ADT/StringSet.h"

namespace convergent_unroll::tune {

/// The loops that the plugin listed in \p Functions, the most promising first.
std::vector<TunableLoop> getLoops(const tools::Records &Listing,
                                  const llvm::StringSet<> &Functions);

/// \p Loops, each with the longest constant trip count that a copy of it has in
/// \p Listing.
std::vector<TunableLoop> withLongestTrips(std::vector<TunableLoop> Loops,
                                          const tools::Records &Listing);

/// \p Count on each innermost loop that loads global memory; a loop with no
/// more trips than that is unrolled completely.
Choices chooseEverywhere(llvm::ArrayRef<TunableLoop> Loops, unsigned Count);

/// At most \p Limit different settings, the most promising first.
std::vector<Choices> getSettings(llvm::ArrayRef<TunableLoop> Loops,
                                 size_t Limit);

/// The first candidates of a kernel that can have options.
std::vector<Candidate> getCandidatesWithOptions(const PreparedKernel &K);

} // namespace convergent_unroll::tune

#endif
