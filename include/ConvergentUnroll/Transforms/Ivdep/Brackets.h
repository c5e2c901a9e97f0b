//===- Brackets.h - Keeping an ivdep promise true ---------------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_TRANSFORMS_IVDEP_BRACKETS_H
#define CONVERGENTUNROLL_TRANSFORMS_IVDEP_BRACKETS_H

#include "ConvergentUnroll/Analysis/Memory/IvdepBrackets.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/InstrTypes.h"

namespace convergent_unroll {

/// Replaces the promises of \p L, and forgets its brackets.
void setPromises(llvm::Loop &L, llvm::ArrayRef<IvdepPromise> Promises);

/// Adds the access group \p Group to the metadata \p Kind of \p I.
void addAccessGroup(llvm::Instruction &I, unsigned Kind, llvm::MDNode &Group);

/// Brackets the iteration from \p Start to the end of the only latch. A null
/// \p Start leaves the top open, for a loop that will not be unrolled again.
void addBrackets(llvm::Loop &L, llvm::Instruction *Start);
/// Erases the brackets of \p L, leaving those of its inner loops.
void eraseBrackets(llvm::Loop &L);

/// Puts \p Call under the promises of the loops whose brackets enclose it.
void restoreAccessGroups(llvm::CallBase &Call, const llvm::LoopInfo &LI,
                         const llvm::DominatorTree &DT);

} // namespace convergent_unroll

#endif
