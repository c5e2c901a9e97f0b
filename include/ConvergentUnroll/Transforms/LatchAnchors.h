//===- LatchAnchors.h - Keeps a loop's metadata alive -----------*- C++ -*-===//
//
// A loop's pragmas and its key are metadata on the branch back to its header.
// In `while (c) { int v = ...; if (v < 0) break; }` that branch is alone in its
// block, behind the switch that leaves the scope of `v`. SimplifyCFG folds the
// block into the switch and then replaces the switch, and the metadata is gone.
//
// An anchor is a call of llvm.sideeffect in the latch. It does nothing, and a
// block that holds one is not folded.
//
//===----------------------------------------------------------------------===//

#ifndef CONVERGENTUNROLL_TRANSFORMS_LATCHANCHORS_H
#define CONVERGENTUNROLL_TRANSFORMS_LATCHANCHORS_H

#include "llvm/IR/PassManager.h"

namespace convergent_unroll {

/// Gives each loop that has a key one latch, with an anchor in it. Expects the
/// front end's unoptimised output.
struct AnchorLatchesPass : llvm::PassInfoMixin<AnchorLatchesPass> {
  static llvm::PreservedAnalyses run(llvm::Function &F,
                                     llvm::FunctionAnalysisManager &FAM);
};

/// Removes the anchors that are not needed, so that an ordinary loop is
/// optimised as if it had never had one.
struct ReleaseAnchorsPass : llvm::PassInfoMixin<ReleaseAnchorsPass> {
  static llvm::PreservedAnalyses run(llvm::Function &F,
                                     llvm::FunctionAnalysisManager &);
};

/// Gives whether there were any.
bool removeAnchors(llvm::Function &F);

} // namespace convergent_unroll

#endif
