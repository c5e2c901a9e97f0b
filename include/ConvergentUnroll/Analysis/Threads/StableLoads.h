//===- StableLoads.h - Loads that give all threads one value ----*- C++ -*-===//

#ifndef CONVERGENTUNROLL_ANALYSIS_THREADS_STABLELOADS_H
#define CONVERGENTUNROLL_ANALYSIS_THREADS_STABLELOADS_H

#include "llvm/ADT/DenseSet.h"

namespace llvm {
class Function;
class Value;
} // namespace llvm

namespace convergent_unroll {

class OperationInfo;

/// The loads of \p F that give the same value to all the threads of a block
/// that run them together with the same address.
llvm::DenseSet<const llvm::Value *> findStableLoads(const llvm::Function &F,
                                                    OperationInfo &Ops);

} // namespace convergent_unroll

#endif
