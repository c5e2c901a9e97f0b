//===- LaneExchanges.h - A shuffle that serves as a barrier -----*- C++ -*-===//

#ifndef CONVERGENTUNROLL_ANALYSIS_THREADS_LANEEXCHANGES_H
#define CONVERGENTUNROLL_ANALYSIS_THREADS_LANEEXCHANGES_H

#include "ConvergentUnroll/Analysis/Threads/OperationInfo.h"

namespace convergent_unroll {

/// The loads and stores by which the lanes of a warp may hand data from one
/// iteration of \p L to another with only a shuffle or a vote in between: those
/// of each array that \p L both reads and writes, if it holds no real barrier.
llvm::SmallVector<llvm::Instruction *> findLaneExchanges(const llvm::Loop &L,
                                                         OperationInfo &Ops);

} // namespace convergent_unroll

#endif
