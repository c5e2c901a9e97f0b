//===- EarlyWrites.cpp - Writes that barriers publish ---------------------===//
//
// A barrier in a loop can publish a write made before the loop, in it, or by
// threads that have gone another way: those may write and then wait at another
// barrier, or exit, which also releases the rest. Only code that the whole
// block comes to after the loop, or instead of it, is too late, and only if all
// threads have met the same barriers on their way. Other blocks
// run that code at any time, but without synchronisation that is a race.
//
//===----------------------------------------------------------------------===//

#include "ConvergentUnroll/Analysis/Motion/EarlyWrites.h"
#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/ADT/SCCIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace convergent_unroll;

void WriteEffects::add(const Instruction &I, OperationInfo &Ops) {
  Operation Op = Ops.describe(I);
  Written.add(I, Op);
  if (Op.Publishes == Publication::Anyone) {
    SyncsWithOutside = true;
    OutsideSync = OutsideSync ? OutsideSync : &I;
  }
}

bool WriteEffects::add(const WriteEffects &Other) {
  bool Changed =
      Written.add(Other.Written) || SyncsWithOutside < Other.SyncsWithOutside;
  SyncsWithOutside |= Other.SyncsWithOutside;
  OutsideSync = OutsideSync ? OutsideSync : Other.OutsideSync;
  return Changed;
}

/// Whether the threads that run \p I all meet once there. A callee, a predicate
/// or a mask that varies can have them meet different numbers of times.
static bool isPlainBarrier(const Instruction &I, const Operation &Op) {
  if (Op.Ties != Scope::NamedLanes && Op.Ties != Scope::Warp)
    return Op.Publishes == Publication::BlockBarrier;
  const auto &Call = cast<CallBase>(I);
  const Function *Callee = Call.getCalledFunction();
  return !Op.MeetsIrregularly && (!Callee || Callee->isDeclaration()) &&
         all_of(Call.args(), IsaPred<Constant>);
}

EarlyWrites::EarlyWrites(Function &F, OperationInfo &Ops,
                         UniformityCache &Uniform, const DominatorTree &DT,
                         const LoopInfo &LI)
    : F(F), Ops(Ops), Uniform(Uniform), DT(DT), LI(LI),
      Entry(Ops.getTarget(F)) {
  // Successors come first.
  for (auto Component = scc_begin(&F); !Component.isAtEnd(); ++Component) {
    WriteEffects Onward = Entry;
    for (const BasicBlock *BB : *Component) {
      WriteEffects Own = Entry;
      for (const Instruction &I : *BB) {
        Own.add(I, Ops);
        Operation Op = Ops.describe(I);
        HasOnlyPlainBarriers &= !synchronizes(I, Op) || isPlainBarrier(I, Op);
      }
      Onward.add(Own);
      for (const BasicBlock *Next : successors(BB))
        if (auto It = Blocks.find(Next); It != Blocks.end())
          Onward.add(It->second.Onward);
      Blocks.try_emplace(BB, BlockEffects{Own, Entry, Component.hasCycle()});
    }
    for (const BasicBlock *BB : *Component)
      Blocks.find(BB)->second.Onward = Onward;
  }
}

/// Whether all the threads bound for \p To take the branch of \p BB alike.
bool EarlyWrites::isDecidedByAll(const BasicBlock &BB,
                                 const BasicBlock &To) const {
  Uniformity &Block = Uniform.get(F, Group::Block);
  if (const Loop *Nest = LI.getLoopFor(&To); Nest && Nest->contains(&BB))
    return Block.hasUniformExits(*Nest);
  return Block.hasUniformBranch(BB) && !LI.getLoopFor(&BB) &&
         DT.dominates(&BB, &To);
}

const BasicBlock *EarlyWrites::getAcyclicDominator(const BasicBlock &BB) const {
  const DomTreeNode *Node = DT[&BB]->getIDom();
  while (Node && Blocks.at(Node->getBlock()).IsInCycle)
    Node = Node->getIDom();
  return Node ? Node->getBlock() : nullptr;
}

/// Adds the blocks from \p From to \p To, and all that follows a turn away from
/// them that only some threads take.
void EarlyWrites::addStretch(const BasicBlock *From, const BasicBlock &To,
                             History &Early) const {
  SmallSetVector<const BasicBlock *, 8> Stretch;
  Stretch.insert(&To);
  for (size_t Index = 0; Index < Stretch.size(); ++Index)
    if (Stretch[Index] != From)
      for (const BasicBlock *Previous : predecessors(Stretch[Index]))
        if (Blocks.contains(Previous))
          Stretch.insert(Previous);
  for (const BasicBlock *BB : Stretch) {
    Early.Effects.add(Blocks.at(BB).Own);
    if (BB == &To && !Blocks.at(BB).IsInCycle) {
      Early.IsInStep &= meetsAlike(To, To);
      continue;
    }
    Early.IsInStep &= meetsAlike(*BB, From ? *From : F.getEntryBlock());
    for (const BasicBlock *Next : successors(BB))
      if (!Stretch.contains(Next) && !isDecidedByAll(*BB, To))
        Early.Effects.add(Blocks.at(Next).Onward);
  }
}

/// Builds on the answers for the dominators, or many loops would take quadratic
/// time.
EarlyWrites::History EarlyWrites::findUpTo(const BasicBlock &Header) {
  SmallVector<const BasicBlock *> Pending;
  const BasicBlock *Known = &Header;
  for (; Known && !UpTo.contains(Known); Known = getAcyclicDominator(*Known))
    Pending.push_back(Known);
  History Early = Known ? UpTo.at(Known) : History{Entry};
  for (const BasicBlock *BB : reverse(Pending)) {
    addStretch(std::exchange(Known, BB), *BB, Early);
    UpTo.try_emplace(BB, Early);
  }
  return Early;
}

/// Whether all the threads that run \p Top, which dominates \p BB, run \p BB
/// equally often.
bool EarlyWrites::isRunByAll(const BasicBlock &BB,
                             const BasicBlock &Top) const {
  Uniformity &Block = Uniform.get(F, Group::Block);
  for (const BasicBlock *Here = &BB; Here != &Top;) {
    const BasicBlock *Above = DT[Here]->getIDom()->getBlock();
    const Loop *Home = LI.getLoopFor(Here);
    if (Home ? !Block.hasUniformExits(*Home) : Blocks.at(Here).IsInCycle)
      return false;
    bool IsHeader = LI.isLoopHeader(Here);
    if (Home && !IsHeader && Home->getLoopLatch() &&
        DT.dominates(Here, Home->getLoopLatch())) {
      Here = Home->getHeader();
      continue;
    }
    if ((IsHeader ? Home->getLoopPredecessor()
                  : Here->getSinglePredecessor()) != Above ||
        !Block.hasUniformBranch(*Above))
      return false;
    Here = Above;
  }
  const Loop *Home = LI.getLoopFor(&Top);
  return !Home || Block.hasUniformExits(*Home);
}

/// Whether the barriers of \p BB, if any, leave the threads that come from \p
/// Top in step. One that a thread runs and its partner does not makes them pair
/// different barriers from then on, as ping-pong schedules do on purpose.
bool EarlyWrites::meetsAlike(const BasicBlock &BB,
                             const BasicBlock &Top) const {
  return all_of(BB, [&](const Instruction &I) {
    Operation Op = Ops.describe(I);
    return !synchronizes(I, Op) || Op.Ties == Scope::Thread ||
           (isPlainBarrier(I, Op) && isRunByAll(BB, Top));
  });
}

/// Whether no thread can be done with \p Nest while another still has something
/// to wait for in it, which the first could then supply.
bool EarlyWrites::keepsThreadsInStep(const Loop &Nest) const {
  return all_of(Nest.blocks(), [&](const BasicBlock *BB) {
    return all_of(*BB, [&](const Instruction &I) {
      Operation Op = Ops.describe(I);
      if (!synchronizes(I, Op))
        return true;
      // Other warps can finish the nest and write. A lane that hears of it in
      // any way would pass it on at a warp barrier.
      return isPlainBarrier(I, Op) && isRunByAll(*BB, *Nest.getHeader()) &&
             (Op.Publishes == Publication::BlockBarrier ||
              HasOnlyPlainBarriers);
    });
  });
}

WriteEffects EarlyWrites::findEffects(const Loop &L) {
  const Loop &Nest = *L.getOutermostLoop();
  auto [Answer, IsNew] = OfNest.try_emplace(&Nest, getAllEffects());
  if (!IsNew)
    return Answer->second;

  WriteEffects InNest = Entry;
  for (const BasicBlock *BB : Nest.blocks())
    InNest.add(Blocks.at(BB).Own);
  bool RestMatters = InNest.add(getAllEffects());
  if (RestMatters && keepsThreadsInStep(Nest))
    if (History Early = findUpTo(*Nest.getHeader()); Early.IsInStep)
      Answer->second = Early.Effects;
  return Answer->second;
}

std::optional<WrittenMemory>
EarlyWrites::findSince(const Instruction &Barrier) const {
  const BasicBlock *Home = Barrier.getParent();
  WriteEffects Late = Entry;
  for (const Instruction &I : make_range(Barrier.getIterator(), Home->end()))
    Late.add(I, Ops);
  df_iterator_default_set<const BasicBlock *> Before;
  Before.insert(idf_begin(Home), idf_end(Home));
  for (const auto &[BB, Effects] : Blocks) {
    // Threads that go another way may wait at another barrier.
    if (!Before.contains(BB)) {
      Late.add(Effects.Own);
      continue;
    }
    // Those on their way must have met as many barriers, to meet at this one.
    bool IsPassedOnce = DT.dominates(BB, Home) && !Effects.IsInCycle;
    for (const Instruction &I : *BB)
      if (Operation Op = Ops.describe(I);
          synchronizes(I, Op) && !(IsPassedOnce && isPlainBarrier(I, Op)))
        return std::nullopt;
  }
  return Late.get();
}
