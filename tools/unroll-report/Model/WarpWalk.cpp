//===- WarpWalk.cpp - Runs one warp through a kernel ----------------------===//
//
// The lanes move together through the blocks in reverse post-order, under a
// mask. A lane that went both ways at a branch can arrive with two values, a
// and b; it keeps a + choice * (b - a), where the choice is a new unknown. So a
// counter that leaves a loop after an unknown number of equal steps still lies
// a known distance from its neighbour's.
//
//===----------------------------------------------------------------------===//

#include "WarpWalk.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace convergent_unroll;

/// The instructions that one loop nest may execute, and the iterations of an
/// innermost and of an outer loop.
static constexpr unsigned NestBudget = 2048;
static constexpr unsigned MaxInnerIterations = 32;
static constexpr unsigned MaxOuterIterations = 8;
/// Loops this deep run once, where others run twice whatever the budget.
static constexpr unsigned DeepLoop = 6;

static SmallPtrSet<Value *, 32> findNeededValues(Function &F,
                                                 ArrayRef<AccessSite> Sites) {
  SmallVector<Value *> Pending;
  for (const AccessSite &Site : Sites)
    Pending.push_back(Site.Pointer);
  for (BasicBlock &BB : F)
    if (succ_size(&BB) > 1)
      Pending.push_back(BB.getTerminator()->getOperand(0));
  SmallPtrSet<Value *, 32> Needed;
  while (!Pending.empty())
    if (auto *I = dyn_cast<Instruction>(Pending.pop_back_val());
        I && Needed.insert(I).second)
      append_range(Pending, I->operand_values());
  return Needed;
}

void KernelSlice::addInstruction(Instruction &I) {
  Block &B = Blocks[I.getParent()];
  if (auto *Phi = dyn_cast<PHINode>(&I))
    B.Phis.push_back(Phi);
  else
    B.Instructions.push_back(&I);
  for (const Loop *L = LI.getLoopFor(I.getParent()); L;
       L = L->getParentLoop()) {
    ++Regions[L].Size;
    if (any_of(I.users(), [&](const User *U) {
          return !L->contains(cast<Instruction>(U));
        }))
      Regions[L].UsedOutside.push_back(&I);
  }
}

/// The blocks whose branches decide whether a lane that is at \p Start leaves
/// by one of \p Ends, those included. A test before \p Start is not among them,
/// nor is one whose sides have joined again.
KernelSlice::BlockList
KernelSlice::findDeciders(BlockList Ends, const BasicBlock *Start,
                          const DominatorTree &DT) const {
  SmallSetVector<const BasicBlock *, 8> Deciders(Ends.begin(), Ends.end());
  for (size_t Next = 0; Next != Deciders.size(); ++Next) {
    const BasicBlock *BB = Deciders[Next];
    while (const BasicBlock *Twin =
               Blocks.contains(BB) ? Blocks.at(BB).Twin : nullptr)
      BB = Twin;
    if (DT.properlyDominates(Start, BB))
      Deciders.insert(pred_begin(BB), pred_end(BB));
  }
  return BlockList(Deciders.begin(), Deciders.end());
}

KernelSlice::KernelSlice(Function &F, FunctionAnalysisManager &FAM,
                         const Target &T, ArrayRef<AccessSite> Sites)
    : F(F), T(T), LI(FAM.getResult<LoopAnalysis>(F)), Sites(Sites) {
  const auto &DT = FAM.getResult<DominatorTreeAnalysis>(F);
  const auto &PDT = FAM.getResult<PostDominatorTreeAnalysis>(F);
  SmallPtrSet<Value *, 32> Needed = findNeededValues(F, Sites);
  for (BasicBlock *BB : ReversePostOrderTraversal<Function *>(&F)) {
    const Loop *L = LI.getLoopFor(BB);
    Regions[L].Order.push_back(BB);
    if (LI.isLoopHeader(BB))
      Regions[L->getParentLoop()].Order.push_back(BB);

    const DomTreeNode *Above = DT.getNode(BB)->getIDom();
    while (Above && LI.getLoopFor(Above->getBlock()) != L)
      Above = Above->getIDom();
    Blocks[BB].Twin = Above && PDT.dominates(BB, Above->getBlock())
                          ? Above->getBlock()
                          : nullptr;
    for (Instruction &I : *BB)
      if (Needed.contains(&I))
        addInstruction(I);
  }
  for (auto [Index, Site] : enumerate(Sites))
    Blocks[Site.Inst->getParent()].Sites.push_back(Index);

  for (auto &[BB, B] : Blocks)
    if (!B.Phis.empty() && DT.isReachableFromEntry(BB))
      B.Deciders = findDeciders(BlockList(predecessors(BB)),
                                DT.getNode(BB)->getIDom()->getBlock(), DT);
  for (const Loop *L : LI.getLoopsInPreorder()) {
    SmallVector<BasicBlock *> Exiting;
    L->getExitingBlocks(Exiting);
    Regions[L].Deciders =
        findDeciders({Exiting.begin(), Exiting.end()}, L->getHeader(), DT);
  }
}

class KernelSlice::Walk {
public:
  Walk(const KernelSlice &Slice, WarpPosition Where, Visitor Visit)
      : Slice(Slice), Values(Slice.F, Slice.T, Where), WarpSize(Where.WarpSize),
        Visit(Visit) {}

  void run(unsigned Budget) {
    Edges[&Slice.F.getEntryBlock()][nullptr].Lanes = Values.getLanes();
    runRegion(nullptr, Budget);
  }

private:
  /// A value that lanes bring along different edges or in different iterations.
  struct Merged {
    WarpValue Value;
    LaneMask Lanes = 0;
  };

  Origin getDoubt(const BlockList &Deciders) const;
  void merge(Merged &Into, const WarpValue &V, const Reach &R);
  void takeEdge(const BasicBlock *From, const BasicBlock *To, const Reach &R);
  void branch(const BasicBlock &BB, const Reach &R);
  void runBlock(const BasicBlock &BB);
  void runRegion(const Loop *L, unsigned Budget);
  void runLoop(const Loop &L, unsigned Budget);

  const KernelSlice &Slice;
  WarpValues Values;
  unsigned WarpSize;
  Visitor Visit;
  /// The lanes that wait at each block, by the block they came from.
  DenseMap<const BasicBlock *, SmallMapVector<const BasicBlock *, Reach, 2>>
      Edges;
  /// Who ran each block last, and who left each loop in its current iteration.
  DenseMap<const BasicBlock *, Reach> Ran;
  DenseMap<const Loop *, Reach> Left;
  /// The unknown in each block's own test, when the block last ran.
  DenseMap<const BasicBlock *, Origin> Tested;
};

Origin KernelSlice::Walk::getDoubt(const BlockList &Deciders) const {
  Origin Doubt;
  for (const BasicBlock *BB : Deciders)
    Doubt = std::max(Doubt, Tested.lookup(BB));
  return Doubt;
}

void KernelSlice::Walk::merge(Merged &Into, const WarpValue &V,
                              const Reach &R) {
  WarpValue &Sum = Into.Value;
  if (Into.Lanes == 0) {
    Into = {V, R.Lanes};
    return;
  }
  // A test on loaded data may go a different way in each lane. A test against
  // an argument is taken to go the same way in all.
  bool EachLane = R.Doubt.Varies && (R.Doubt.What == Origin::Data ||
                                     R.Doubt.What == Origin::Opaque);
  WarpValue Choice = Values.makeUnknown(R.Doubt, EachLane);
  Sum.Lanes.resize(WarpSize, Sum[0]);
  bool Chose = false;
  for (unsigned Lane = 0; Lane != WarpSize; ++Lane) {
    if (!hasLane(R.Lanes, Lane))
      continue;
    bool Twice = hasLane(Into.Lanes, Lane) && !(Sum[Lane] == V[Lane]);
    Sum.Lanes[Lane] =
        Twice ? either(Choice[Lane].hash(), Sum[Lane], V[Lane]) : V[Lane];
    Chose |= Twice;
  }
  Into.Lanes |= R.Lanes;
  Sum.From = std::max(Sum.From, V.From);
  Sum.Guard = std::max(Sum.Guard, V.Guard);
  if (Chose)
    Sum.From = std::max(Sum.From, Choice.From);
  if (Chose && R.Doubt.Varies && !EachLane)
    Sum.Guard = std::max(Sum.Guard, R.Doubt);
  Sum.settle(Into.Lanes);
}

/// The successor that a known condition leads to; null for any other.
static const BasicBlock *findSuccessor(const Instruction &Terminator,
                                       LaneValue Condition) {
  if (!Condition.isKnown())
    return nullptr;
  if (isa<BranchInst>(Terminator))
    return Terminator.getSuccessor(Condition.Known != 0 ? 0 : 1);
  const auto *Switch = dyn_cast<SwitchInst>(&Terminator);
  if (!Switch)
    return nullptr;
  for (const auto &Case : Switch->cases())
    if (Case.getCaseValue()->getValue().trySExtValue() == Condition.Known)
      return Case.getCaseSuccessor();
  return Switch->getDefaultDest();
}

void KernelSlice::Walk::takeEdge(const BasicBlock *From, const BasicBlock *To,
                                 const Reach &R) {
  Edges[To][From] |= R;
  for (const Loop *L = Slice.LI.getLoopFor(From); L && !L->contains(To);
       L = L->getParentLoop())
    Left[L] |= R;
}

void KernelSlice::Walk::branch(const BasicBlock &BB, const Reach &R) {
  const Instruction &Terminator = *BB.getTerminator();
  for (const BasicBlock *Next : successors(&BB)) {
    Reach Taken = R;
    if (succ_size(&BB) > 1) {
      const WarpValue &Condition = Values.get(Terminator.getOperand(0));
      Tested[&BB] = Condition.From;
      Taken.Doubt = std::max(R.Doubt, Condition.From);
      for (auto [Lane, Value] : enumerate(Condition.Lanes))
        if (const BasicBlock *To = findSuccessor(Terminator, Value);
            To && To != Next)
          Taken.Lanes &=
              Condition.Lanes.size() == 1 ? 0 : ~(LaneMask{1} << Lane);
    }
    if (Taken.Lanes != 0)
      takeEdge(&BB, Next, Taken);
  }
}

void KernelSlice::Walk::runBlock(const BasicBlock &BB) {
  auto Incoming = std::exchange(Edges[&BB], {});
  const Block &B = Slice.Blocks.at(&BB);
  Reach R;
  for (const auto &Edge : Incoming)
    R |= Edge.second;
  if (R.Lanes == 0)
    return;

  // Phis read their operands before any of them is written.
  SmallVector<Merged, 4> Phis(B.Phis.size());
  const Origin Choice = getDoubt(B.Deciders);
  for (auto [Phi, Into] : zip(B.Phis, Phis))
    for (const auto &[From, Edge] : Incoming)
      merge(Into, Values.get(Phi->getIncomingValueForBlock(From)),
            {Edge.Lanes, Choice});
  for (auto [Phi, Into] : zip(B.Phis, Phis))
    Values.set(Phi, std::move(Into.Value));

  if (B.Twin)
    R.Doubt = Ran[B.Twin].Doubt;
  Ran[&BB] = R;
  for (Instruction *I : B.Instructions)
    Values.execute(*I, R.Lanes);
  for (unsigned Site : B.Sites)
    Visit(Site, Values.get(Slice.Sites[Site].Pointer), R);
  branch(BB, R);
}

void KernelSlice::Walk::runRegion(const Loop *L, unsigned Budget) {
  for (const BasicBlock *BB : Slice.Regions.at(L).Order) {
    if (const Loop *Inner = Slice.LI.getLoopFor(BB); Inner != L)
      runLoop(*Inner, Budget);
    else
      runBlock(*BB);
  }
}

void KernelSlice::Walk::runLoop(const Loop &L, unsigned Budget) {
  const Region &Body = Slice.Regions.at(&L);
  unsigned Iterations =
      std::clamp(Budget / (Body.Size + L.getNumBlocks()),
                 L.getLoopDepth() < DeepLoop ? 2U : 1U,
                 L.isInnermost() ? MaxInnerIterations : MaxOuterIterations);
  const BasicBlock *Header = L.getHeader();
  Origin Count = {Origin::Position, Header->getTerminator()};

  // Results are the values that lanes leave the loop with. Samples are those of
  // the last iterations walked, for the lanes that have not left by then.
  std::vector<Merged> Results(Body.UsedOutside.size());
  std::vector<Merged> Samples(Body.UsedOutside.size());
  for (unsigned Done = 0; Done != Iterations && !Edges[Header].empty();
       ++Done) {
    for (const Instruction *I : Body.UsedOutside)
      Ran.erase(I->getParent());
    Left.erase(&L);
    runRegion(&L, Budget / Iterations);
    for (auto [I, Result, Sample] : zip(Body.UsedOutside, Results, Samples)) {
      LaneMask Defined = Ran[I->getParent()].Lanes;
      if (LaneMask Leaving = Left[&L].Lanes & Defined)
        merge(Result, Values.get(I),
              {Leaving, std::max(getDoubt(Body.Deciders), Count)});
      if (Defined != 0 && Done + 2 >= Iterations)
        merge(Sample, Values.get(I), {Defined, Count});
    }
  }

  Reach Unfinished = {0, Count};
  for (const auto &Edge : std::exchange(Edges[Header], {}))
    Unfinished |= Edge.second;
  const Reach Continuing = {Unfinished.Lanes,
                            std::max(getDoubt(Body.Deciders), Count)};
  for (auto [I, Result, Sample] : zip(Body.UsedOutside, Results, Samples)) {
    if (Unfinished.Lanes != 0)
      merge(Result,
            Sample.Lanes != 0 && Iterations > 1
                ? Sample.Value
                : Values.makeUnknown(Count, /*EachLane=*/true),
            Continuing);
    if (Result.Lanes != 0)
      Values.set(I, std::move(Result.Value));
  }
  if (Unfinished.Lanes == 0)
    return;
  SmallVector<Loop::Edge> Exits;
  L.getExitEdges(Exits);
  for (auto [From, To] : Exits) {
    Tested[From] = std::max(Tested[From], Count);
    takeEdge(From, To, Unfinished);
  }
}

void KernelSlice::walk(WarpPosition Where, Visitor Visit) const {
  // The other warps mostly repeat the first.
  Walk(*this, Where, Visit)
      .run(Where.FirstThread == 0 ? NestBudget : NestBudget / 4);
}
