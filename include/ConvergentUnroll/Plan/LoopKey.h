//===- LoopKey.h - A lasting name for each loop -----------------*- C++ -*-===//
//
// A key such as `_Z4scanPf@3fa9c1d2` is the function that the loop was written
// in and a hash of the loop's unoptimised code. Lines added elsewhere, debug
// information and unroll pragmas do not change it. Loops of one function that
// hash alike get `.2`, `.3` and so on, in the order of the source.
//
//===----------------------------------------------------------------------===//

#ifndef CONVERGENTUNROLL_PLAN_LOOPKEY_H
#define CONVERGENTUNROLL_PLAN_LOOPKEY_H

#include "ConvergentUnroll/Tuning/KeySyntax.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/LoopInfo.h"

namespace convergent_unroll {

/// The keys of the loops of \p F, which must be as the front end wrote it.
llvm::SmallVector<std::pair<llvm::Loop *, std::string>>
computeLoopKeys(const llvm::Function &F, const llvm::LoopInfo &LI);

/// Records \p Key in the loop's ID, \p LoopID if it has one, which inlining and
/// cloning keep.
void setLoopKey(llvm::Loop &L, llvm::MDNode *LoopID, llvm::StringRef Key);
/// Empty if \p LoopID is null or has no key.
llvm::StringRef getLoopKey(const llvm::MDNode *LoopID);

} // namespace convergent_unroll

#endif
