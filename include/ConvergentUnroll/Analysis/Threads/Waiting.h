//===- Waiting.h - Threads that spin until another acts ---------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_ANALYSIS_THREADS_WAITING_H
#define CONVERGENTUNROLL_ANALYSIS_THREADS_WAITING_H

#include "ConvergentUnroll/Analysis/Threads/OperationInfo.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"

namespace convergent_unroll {

/// Whether a thread of \p F may spin until another does something. With
/// Publication::Anyone for \p Reach, only another block or the host counts.
bool maySpin(llvm::Function &F, Publication Reach, OperationInfo &Ops,
             const llvm::LoopInfo &LI, llvm::ScalarEvolution &SE);

/// Whether \p I is a write that another thread could be spinning on.
bool isSignal(const llvm::Instruction &I, const Operation &Op);

} // namespace convergent_unroll

#endif
