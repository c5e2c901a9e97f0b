//===- LoadAhead.h - Loads one group ahead ----------------------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_TRANSFORMS_BATCHING_LOADAHEAD_H
#define CONVERGENTUNROLL_TRANSFORMS_BATCHING_LOADAHEAD_H

#include "ConvergentUnroll/Plan/Batching/BatchPlan.h"

namespace convergent_unroll {

/// Whether it is safe, and worth it, for each group of copies of \p L to issue
/// the next group's batch. The copies must have no exit but the last latch.
/// \p ExitTest is the condition there, or null if it will test only a counter.
bool shouldLoadAhead(const llvm::Loop &L, const BatchPlan &Plan,
                     llvm::Value *ExitTest, OperationInfo &Ops,
                     MotionFacts &Facts);

/// Does so for the unrolled loop \p L, whose batch is \p Loads.
void loadAhead(llvm::Loop &L, llvm::ArrayRef<llvm::Instruction *> Loads,
               llvm::LoopInfo &LI);

} // namespace convergent_unroll

#endif
