//===- TripEstimate.h - How often a loop probably runs ----------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_COST_TRIPESTIMATE_H
#define CONVERGENTUNROLL_COST_TRIPESTIMATE_H

#include "ConvergentUnroll/Analysis/Threads/OperationInfo.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"

namespace convergent_unroll {

/// How many times the first thread of a launch runs \p L, if a counter's start,
/// step and bound are constants once the block has a typical size. It is a
/// guess, for choices that are right either way.
std::optional<uint64_t> estimateTrips(const llvm::Loop &L,
                                      llvm::ScalarEvolution &SE,
                                      OperationInfo &Ops);

} // namespace convergent_unroll

#endif
