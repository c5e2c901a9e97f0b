//===- LaneAddresses.h - The address of each lane's access ------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_UNROLL_REPORT_MODEL_LANEADDRESSES_H
#define CONVERGENTUNROLL_UNROLL_REPORT_MODEL_LANEADDRESSES_H

#include "LaneAccess.h"
#include "llvm/IR/PassManager.h"
#include <vector>

namespace convergent_unroll {

/// The global and shared accesses of \p Kernel, in the order of its IR. A copy
/// gives a load and a store. Accesses count as they stand, so run the
/// load-store vectorizer first to see those that the back end will merge.
std::vector<LaneAccess> analyzeLaneAccesses(llvm::Function &Kernel,
                                            llvm::FunctionAnalysisManager &FAM,
                                            const Target &T, BlockShape Block,
                                            const MemoryModel &Model);

} // namespace convergent_unroll

#endif
