//===- LaneAddresses.cpp - The address of each lane's access --------------===//
//
// Walks every warp of one block, whose index is left unknown, through the
// kernel. Where that unknown is in the way, as in `(block * 256 + x) % 3`, the
// first few blocks are walked instead.
//
//===----------------------------------------------------------------------===//

#include "LaneAddresses.h"
#include "AccessTally.h"
#include "ConvergentUnroll/Analysis/Threads/Uniformity.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace convergent_unroll;

static constexpr std::optional<unsigned> AnyBlock[] = {std::nullopt};
static constexpr std::optional<unsigned> FirstBlocks[] = {0, 1, 2};

static std::vector<AccessSite> findSites(Function &Kernel, const Target &T) {
  std::vector<AccessSite> Sites;
  for (Instruction &I : instructions(Kernel))
    for (const AccessSite &Site : getAccessSites(I, T))
      if (Site.Space != MemorySpace::Constant &&
          Site.Space != MemorySpace::Private)
        Sites.push_back(Site);
  return Sites;
}

/// A copy that no lane reaches, as in a remainder loop, says nothing of an
/// access whose other copies were evaluated.
static void dropUnreachedCopies(std::vector<LaneAccess> &Accesses) {
  auto Place = [](const LaneAccess &A) { return A.Inst->getDebugLoc().get(); };
  SmallPtrSet<const DILocation *, 32> Priced;
  for (const LaneAccess &A : Accesses)
    if (A.Cost && Place(A))
      Priced.insert(Place(A));
  erase_if(Accesses, [&](const LaneAccess &A) {
    return !A.Cost && !A.DependsOn && Priced.contains(Place(A));
  });
}

/// Marks the accesses between a thread-dependent branch and its join.
static void markThreadDependent(MutableArrayRef<LaneAccess> Accesses,
                                Function &Kernel,
                                FunctionAnalysisManager &FAM) {
  OperationInfo Ops;
  UniformityCache Cache(FAM, Ops);
  Uniformity &Threads = Cache.get(Kernel, Group::Block);
  const auto &PDT = FAM.getResult<PostDominatorTreeAnalysis>(Kernel);
  SmallVector<const BasicBlock *> Pending;
  for (const BasicBlock &BB : Kernel)
    if (!Threads.hasUniformBranch(BB))
      Pending.push_back(&BB);
  SmallPtrSet<const BasicBlock *, 16> Dependent;
  while (!Pending.empty()) {
    const BasicBlock *BB = Pending.pop_back_val();
    const DomTreeNode *Join = PDT.getNode(BB)->getIDom();
    for (const BasicBlock *Next : successors(BB))
      for (const DomTreeNode *N = PDT.getNode(Next); N != Join;
           N = N->getIDom())
        if (Dependent.insert(N->getBlock()).second)
          Pending.push_back(N->getBlock());
  }
  for (LaneAccess &Access : Accesses)
    Access.UnderThreadDependentBranch =
        Dependent.contains(Access.Inst->getParent());
}

std::vector<LaneAccess> convergent_unroll::analyzeLaneAccesses(
    Function &Kernel, FunctionAnalysisManager &FAM, const Target &T,
    BlockShape Block, const MemoryModel &Model) {
  RequestPrices Prices(Model);
  auto Walk = [&](ArrayRef<AccessSite> Sites,
                  ArrayRef<std::optional<unsigned>> BlockIndices) {
    std::vector<AccessTally> Tallies;
    if (Sites.empty())
      return Tallies;
    for (const AccessSite &Site : Sites)
      Tallies.emplace_back(Site, Prices);
    KernelSlice Slice(Kernel, FAM, T, Sites);
    for (std::optional<unsigned> Index : BlockIndices)
      for (unsigned First = 0; First < Block[0] * Block[1] * Block[2];
           First += Model.WarpSize)
        Slice.walk({Block, Model.WarpSize, First, Index},
                   [&](unsigned Site, const WarpValue &Address,
                       const Reach &R) { Tallies[Site].add(Address, R); });
    return Tallies;
  };

  std::vector<AccessSite> Sites = findSites(Kernel, T);
  std::vector<LaneAccess> Accesses;
  std::vector<AccessSite> Again;
  std::vector<size_t> Positions;
  for (auto [Site, Tally] : zip(Sites, Walk(Sites, AnyBlock))) {
    if (Tally.needsBlockIndex()) {
      Again.push_back(Site);
      Positions.push_back(Accesses.size());
    }
    Accesses.push_back(Tally.finish(T));
  }
  for (auto [Position, Tally] : zip(Positions, Walk(Again, FirstBlocks))) {
    if (!Tally.wasReached())
      continue;
    LaneAccess &Access = Accesses[Position] = Tally.finish(T);
    if (Access.Cost)
      Access.Assumptions.emplace_back("the first three blocks are typical");
  }

  dropUnreachedCopies(Accesses);
  markThreadDependent(Accesses, Kernel, FAM);
  return Accesses;
}
