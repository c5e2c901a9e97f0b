//===- Copies.h - Makes the copies of a loop's body -------------*- C++ -*-===//
//
// llvm::UnrollLoop cannot serve for a loop that remains. It drops only the exit
// tests that ScalarEvolution can decide, and does not tell which clone is
// which, as a plan for the copies' loads must know.
//
//===----------------------------------------------------------------------===//

#ifndef CONVERGENTUNROLL_TRANSFORMS_UNROLL_COPIES_H
#define CONVERGENTUNROLL_TRANSFORMS_UNROLL_COPIES_H

#include "ConvergentUnroll/Plan/Batching/BatchPlan.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Transforms/Utils/ValueMapper.h"

namespace convergent_unroll {

/// Clones \p Blocks and puts the clones before \p Before, or last if that is
/// null. Their operands are still the originals.
llvm::SmallVector<llvm::BasicBlock *>
cloneBlocks(llvm::ArrayRef<llvm::BasicBlock *> Blocks,
            const llvm::Twine &Suffix, llvm::BasicBlock *Before,
            llvm::ValueToValueMapTy &Map);
/// Gives \p Clones their own operands, and alias scopes for those that they
/// declare.
void remapClones(llvm::ArrayRef<llvm::BasicBlock *> Clones,
                 llvm::ValueToValueMapTy &Map);

/// A loop whose body has been repeated.
class BodyCopies {
public:
  using ExitFilter =
      llvm::function_ref<bool(const llvm::BranchInst &, unsigned)>;

  /// Gives \p L, in LCSSA form, \p Count copies of its body, each with the
  /// exits that \p KeepsExit. Of the analyses only \p LI is updated.
  BodyCopies(llvm::Loop &L, unsigned Count, ExitFilter KeepsExit,
             llvm::LoopInfo &LI);

  /// What an instruction or a block of the body is in that copy.
  llvm::Value *find(Instance I) const {
    return Copies[I.second][Position.at(I.first)];
  }

private:
  llvm::DenseMap<const llvm::Value *, unsigned> Position;
  std::vector<std::vector<llvm::Value *>> Copies;
};

} // namespace convergent_unroll

#endif
