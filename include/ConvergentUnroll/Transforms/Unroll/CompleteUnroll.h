//===- CompleteUnroll.h - Replaces a loop with its copies -------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_TRANSFORMS_UNROLL_COMPLETEUNROLL_H
#define CONVERGENTUNROLL_TRANSFORMS_UNROLL_COMPLETEUNROLL_H

#include "ConvergentUnroll/Plan/LoopPlan.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/TargetTransformInfo.h"

namespace convergent_unroll {

struct LoopAnalyses {
  OperationInfo &Ops;
  llvm::LoopInfo &LI;
  llvm::ScalarEvolution &SE;
  llvm::DominatorTree &DT;
  llvm::AssumptionCache &AC;
  const llvm::TargetTransformInfo &TTI;
  /// For eliminating loads, at a cost that grows with the function. May be
  /// null.
  llvm::AAResults *AA;
};

/// Carries out \p Plan, whose form is complete, and keeps \p A up to date. That
/// destroys \p L, unless LLVM declines, which turns the plan into a refusal.
void unrollCompletely(llvm::Loop &L, LoopPlan &Plan, LoopAnalyses A);

/// Replaces each `convergence.loop` in \p L that is the heart of no loop with
/// its parent token. Merging blocks would put it after other convergent
/// operations, which is invalid. \p L must hold no irreducible cycle.
void removeStrayHearts(llvm::Loop &L, const llvm::LoopInfo &LI);

} // namespace convergent_unroll

#endif
