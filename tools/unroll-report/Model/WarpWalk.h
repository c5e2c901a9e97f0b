//===- WarpWalk.h - Runs one warp through a kernel --------------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_UNROLL_REPORT_MODEL_WARPWALK_H
#define CONVERGENTUNROLL_UNROLL_REPORT_MODEL_WARPWALK_H

#include "AccessSites.h"
#include "WarpValues.h"

namespace llvm {
class DominatorTree;
class Loop;
class LoopInfo;
} // namespace llvm

namespace convergent_unroll {

/// The lanes that may reach a block or take an edge.
struct Reach {
  LaneMask Lanes = 0;
  /// The test, if any, that could not be decided on the way.
  Origin Doubt;

  void operator|=(const Reach &Other) {
    Lanes |= Other.Lanes;
    Doubt = std::max(Doubt, Other.Doubt);
  }
};

/// The part of a kernel that some addresses and all branches depend on.
class KernelSlice {
public:
  KernelSlice(llvm::Function &F, llvm::FunctionAnalysisManager &FAM,
              const Target &T, llvm::ArrayRef<AccessSite> Sites);

  /// Gets a site's index, its address and the lanes that execute it.
  using Visitor =
      llvm::function_ref<void(unsigned, const WarpValue &, const Reach &)>;

  /// Runs the first iterations of each loop. A lane that meets a test that
  /// cannot be decided goes both ways.
  void walk(WarpPosition Where, Visitor Visit) const;

private:
  class Walk;

  using BlockList = llvm::SmallVector<const llvm::BasicBlock *, 2>;

  struct Block {
    llvm::SmallVector<llvm::PHINode *, 2> Phis;
    std::vector<llvm::Instruction *> Instructions;
    llvm::SmallVector<unsigned, 2> Sites;
    /// A dominator that exactly the same lanes reach, or null.
    const llvm::BasicBlock *Twin = nullptr;
    /// The blocks whose branches choose among the values of its phis.
    BlockList Deciders;
  };
  /// A loop, or the whole function.
  struct Region {
    /// Its own blocks and the headers of its loops, in reverse post-order.
    std::vector<const llvm::BasicBlock *> Order;
    std::vector<const llvm::Instruction *> UsedOutside;
    unsigned Size = 0;
    /// The blocks whose branches decide when and where a lane leaves the loop.
    BlockList Deciders;
  };

  void addInstruction(llvm::Instruction &I);
  BlockList findDeciders(BlockList Ends, const llvm::BasicBlock *Start,
                         const llvm::DominatorTree &DT) const;

  const llvm::Function &F;
  const Target &T;
  const llvm::LoopInfo &LI;
  llvm::ArrayRef<AccessSite> Sites;
  llvm::DenseMap<const llvm::BasicBlock *, Block> Blocks;
  llvm::DenseMap<const llvm::Loop *, Region> Regions;
};

} // namespace convergent_unroll

#endif
