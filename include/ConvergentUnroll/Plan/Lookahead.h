//===- Lookahead.h - Ways to foresee an exit --------------------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_PLAN_LOOKAHEAD_H
#define CONVERGENTUNROLL_PLAN_LOOKAHEAD_H

#include "ConvergentUnroll/Analysis/TripCount/ExitTests.h"
#include "ConvergentUnroll/Plan/LoopPlan.h"

namespace convergent_unroll {

/// Lookaheads that together foresee one exit.
using LookaheadSet = llvm::SmallVector<Lookahead, 1>;

/// The ways to foresee \p Exit for \p Count iterations, cheapest first. They
/// differ in which values they need to be uniform.
llvm::SmallVector<LookaheadSet, 3> findLookaheads(const llvm::Loop &L,
                                                  const LoopExit &Exit,
                                                  unsigned Count,
                                                  llvm::ScalarEvolution &SE);

/// A lookahead that depends on nothing but the number of times \p Exit is
/// passed.
std::optional<Lookahead> findLookaheadByCount(const llvm::Loop &L,
                                              const LoopExit &Exit,
                                              llvm::ScalarEvolution &SE);

} // namespace convergent_unroll

#endif
