//===- LoadAhead.h - Loads one group ahead ----------------------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_TRANSFORMS_BATCHING_LOADAHEAD_H
#define CONVERGENTUNROLL_TRANSFORMS_BATCHING_LOADAHEAD_H

#include "ConvergentUnroll/Plan/Batching/BatchPlan.h"

namespace convergent_unroll {

/// Has each group of copies of the unrolled loop \p L issue the next group's
/// batch, which is \p Loads.
void loadAhead(llvm::Loop &L, llvm::ArrayRef<llvm::Instruction *> Loads,
               llvm::LoopInfo &LI);

} // namespace convergent_unroll

#endif
