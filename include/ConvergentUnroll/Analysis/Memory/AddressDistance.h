//===- AddressDistance.h - Addresses some iterations apart ------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_ANALYSIS_MEMORY_ADDRESSDISTANCE_H
#define CONVERGENTUNROLL_ANALYSIS_MEMORY_ADDRESSDISTANCE_H

#include "llvm/Analysis/MemoryLocation.h"
#include "llvm/Analysis/ScalarEvolution.h"

namespace convergent_unroll {

/// Whether, in one thread, \p Later misses what \p Earlier touched \p Distance
/// iterations of \p L before. \p PositiveSteps are steps of the loop's counters
/// that are known to be 1 or more, and not to overflow if taken \p Distance
/// times.
bool missesEarlierAccess(const llvm::MemoryLocation &Later,
                         const llvm::MemoryLocation &Earlier, unsigned Distance,
                         const llvm::Loop &L,
                         llvm::ArrayRef<const llvm::SCEV *> PositiveSteps,
                         llvm::ScalarEvolution &SE);

/// How many iterations of \p L lie between two loads or stores of one address,
/// if their addresses are counters that show it.
std::optional<uint64_t> findDependenceDistance(llvm::Instruction &A,
                                               llvm::Instruction &B,
                                               const llvm::Loop &L,
                                               llvm::ScalarEvolution &SE);

} // namespace convergent_unroll

#endif
