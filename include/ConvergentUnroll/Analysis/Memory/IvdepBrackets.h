//===- IvdepBrackets.h - Whether a promise still holds ----------*- C++ -*-===//
//
// A promise speaks of the source's iterations, but rotation and load PRE move
// accesses over the back edge, and other passes unroll, all keeping the access
// groups. So two llvm.sideeffect calls bracket the source's iteration, and the
// promise stands while there is one such pair with its accesses in between.
//
//===----------------------------------------------------------------------===//

#ifndef CONVERGENTUNROLL_ANALYSIS_MEMORY_IVDEPBRACKETS_H
#define CONVERGENTUNROLL_ANALYSIS_MEMORY_IVDEPBRACKETS_H

#include "ConvergentUnroll/Analysis/Memory/Annotations.h"

namespace convergent_unroll {

bool hasBrackets(const llvm::Loop &L);
/// Whether \p I is a bracket of any loop.
bool isBracket(const llvm::Instruction &I);
/// The values are positions in the loop property.
enum BracketSide : std::uint8_t { Opening = 1, Closing = 2 };

llvm::SmallVector<llvm::Instruction *, 1> findBrackets(const llvm::Loop &L,
                                                       BracketSide Which);

/// Whether the brackets show that the iterations of \p L are the source's.
bool areBracketsIntact(const llvm::Loop &L);

} // namespace convergent_unroll

#endif
