//===- ExitResidue.h - The one copy that can take an exit -------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_ANALYSIS_TRIPCOUNT_EXITRESIDUE_H
#define CONVERGENTUNROLL_ANALYSIS_TRIPCOUNT_EXITRESIDUE_H

#include "ConvergentUnroll/Analysis/TripCount/Divisibility.h"
#include "ConvergentUnroll/Analysis/TripCount/ExitTests.h"

namespace convergent_unroll {

/// A proof that an exit is taken only in iterations K with K % Count == Copy,
/// in every thread.
struct ExitResidue {
  unsigned Copy;
  /// The instructions whose overflow flags the proof may have used.
  llvm::SmallVector<llvm::Instruction *> Flagged = {};
  /// Set only for an exit in copy 0: the distance from the counter's first
  /// value to its bound. In every thread that reaches the latch it is a
  /// multiple of Period, which is Count steps, or less than one step short of
  /// such a multiple.
  const llvm::SCEV *Distance = nullptr;
  uint64_t Period = 1;
};

std::optional<ExitResidue> findExitResidue(const llvm::Loop &L,
                                           const LoopExit &Exit, unsigned Count,
                                           Divisibility &Multiples,
                                           llvm::ScalarEvolution &SE);

/// Only a proof, which may rest on overflow flags, that the first copy takes
/// the exit. It asks for no trip count and no guard of the last copy's, each of
/// which takes ScalarEvolution a walk over all the loops before.
std::optional<ExitResidue>
findResidueByFlags(const llvm::Loop &L, const LoopExit &Exit, unsigned Count,
                   Divisibility &Multiples, llvm::ScalarEvolution &SE);

} // namespace convergent_unroll

#endif
