//===- SplitCopy.h - Makes a load and a store of a copy ---------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_TRANSFORMS_BATCHING_SPLITCOPY_H
#define CONVERGENTUNROLL_TRANSFORMS_BATCHING_SPLITCOPY_H

#include "llvm/IR/IntrinsicInst.h"

namespace convergent_unroll {

/// Replaces \p Copy, which must be a plain read, with a load and a store of a
/// vector. Gives the load.
llvm::LoadInst *splitCopy(llvm::MemCpyInst &Copy);

} // namespace convergent_unroll

#endif
