//===- LoadAhead.cpp - Loads one group ahead ------------------------------===//
//
//                                   next = p[i];
//   do {                            do {
//     x = p[i];                       x = next;
//     use(x); barrier;       =>       if (i + 1 < n) next = p[i + 1];
//   } while (++i < n);                use(x); barrier;
//                                   } while (++i < n);
//
// Barriers keep a block's warps in step, so all of them wait for a batch at
// once. Without a barrier they drift apart and hide each other's latency, and
// loading ahead only costs registers.
//
//===----------------------------------------------------------------------===//

#include "ConvergentUnroll/Transforms/Batching/LoadAhead.h"
#include "ConvergentUnroll/Analysis/Memory/IvdepCopies.h"
#include "ConvergentUnroll/Transforms/Batching/ConditionalLoads.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace convergent_unroll;

/// A batch that is loaded ahead is held twice over.
static constexpr unsigned MaxAheadRegisters = 8;

namespace {

/// Computes a loop's values again from other values of its header's phis.
class Recomputer {
public:
  using PhiValue = std::function<Value *(PHINode &)>;

  Recomputer(const Loop &L, IRBuilderBase &Builder, PhiValue GetPhi)
      : L(L), Builder(Builder), GetPhi(std::move(GetPhi)) {}

  Value *get(Value *V) {
    if (L.isLoopInvariant(V))
      return V;
    if (Value *Known = Done.lookup(V))
      return Known;
    Value *Result = isa<PHINode>(V) ? GetPhi(*cast<PHINode>(V))
                                    : clone(*cast<Instruction>(V));
    return Done[V] = Result;
  }

  /// Gives a copy of \p I that is not yet in any block.
  Instruction *prepare(const Instruction &I) {
    Instruction *Copy = I.clone();
    for (Use &Operand : Copy->operands())
      Operand = get(Operand);
    // Alias scopes hold within one iteration.
    Copy->setMetadata(LLVMContext::MD_alias_scope, nullptr);
    Copy->setMetadata(LLVMContext::MD_noalias, nullptr);
    Copy->setMetadata(LLVMContext::MD_access_group, nullptr);
    setIvdepCopies(*Copy, {});
    return Copy;
  }

private:
  Instruction *clone(const Instruction &I) {
    Instruction *Copy = prepare(I);
    Copy->dropUBImplyingAttrsAndMetadata();
    return Builder.Insert(Copy);
  }

  const Loop &L;
  IRBuilderBase &Builder;
  PhiValue GetPhi;
  DenseMap<Value *, Value *> Done;
};

} // namespace

/// Whether \p Values follow from the loop's counters alone, now and one
/// iteration later.
static bool followFromCounters(const Loop &L, ArrayRef<Value *> Values,
                               OperationInfo &Ops) {
  SmallSetVector<Value *, 32> Needed(Values.begin(), Values.end());
  for (size_t Index = 0; Index < Needed.size(); ++Index) {
    if (L.isLoopInvariant(Needed[Index]))
      continue;
    auto *I = cast<Instruction>(Needed[Index]);
    bool IsCounter = isa<PHINode>(I) && I->getParent() == L.getHeader();
    // Two copies of a freeze need not agree.
    if (!IsCounter && (!Ops.isSpeculatable(*I) || isa<FreezeInst>(I)))
      return false;
    Needed.insert(I->op_begin(), I->op_end());
  }
  return true;
}

/// Whether every iteration of \p L gets to the latch, by way of a block
/// barrier.
static bool runsThroughBarrier(const Loop &L, OperationInfo &Ops) {
  if (!L.isInnermost())
    return false;
  bool HasBarrier = false;
  for (const BasicBlock *BB : L.blocks()) {
    for (const Instruction &I : *BB) {
      Operation Op = Ops.describe(I);
      if (!Op.Continues)
        return false;
      HasBarrier |= Op.Publishes == Publication::BlockBarrier;
    }
  }
  return HasBarrier;
}

bool convergent_unroll::shouldLoadAhead(const Loop &L, const BatchPlan &Plan,
                                        Value *ExitTest, OperationInfo &Ops,
                                        MotionFacts &Facts) {
  if (Plan.Batches.size() != 1 ||
      !Ops.getTarget(*L.getHeader()->getParent()).getRegisterBudget() ||
      Plan.Batches[0].Registers >
          std::min(MaxAheadRegisters,
                   Plan.Budget.Registers /
                       (Plan.Budget.IsBackedByCap ? 1 : 2)) ||
      any_of(Plan.Batches[0].Moves,
             [](const Move &M) { return !M.Path.empty(); }))
    return false;
  // A heart must stay in the header.
  if (getLoopConvergenceHeart(&L) || !runsThroughBarrier(L, Ops))
    return false;

  LoadMotion Motion(Facts);
  Motion.passLoop();
  SmallVector<Value *> Needed;
  if (ExitTest)
    Needed.push_back(ExitTest);
  for (const LoadVerdict &Verdict : Plan.Loads) {
    if (Verdict.Hindered && Verdict.Hindered->What == Obstacle::Nested)
      continue;
    auto &Load = *cast<Instruction>(Verdict.Load.first);
    if (!Verdict.Batch || Motion.findObstacle(Load, Ops.describe(Load)))
      return false;
    if (auto *Vector = dyn_cast<MemCpyInst>(&Load))
      Needed.push_back(Vector->getRawSource());
    else
      append_range(Needed, Load.operand_values());
  }
  return followFromCounters(L, Needed, Ops);
}

void convergent_unroll::loadAhead(Loop &L, ArrayRef<Instruction *> Loads,
                                  LoopInfo &LI) {
  BasicBlock *Header = L.getHeader(), *Latch = L.getLoopLatch(),
             *Entry = L.getLoopPreheader();
  assert(Entry && L.getExitingBlock() == Latch &&
         "the plan allows no other exit");
  auto *Repeat = cast<BranchInst>(Latch->getTerminator());
  IRBuilder<> Before(Entry->getTerminator()),
      Top(Header, Header->getFirstInsertionPt());
  Recomputer First(L, Before, [&](PHINode &Phi) {
    return Phi.getIncomingValueForBlock(Entry);
  });
  Recomputer This(L, Top, [](PHINode &Phi) { return &Phi; });
  Recomputer Next(L, Top, [&](PHINode &Phi) {
    return This.get(Phi.getIncomingValueForBlock(Latch));
  });

  ConditionalLoads Ahead;
  for (Instruction *Load : Loads)
    Ahead.Loads.push_back(Next.prepare(*Load));
  Value *Repeats = This.get(Repeat->getCondition());
  Ahead.Guard = Top.Insert(new FreezeInst(
      Repeat->getSuccessor(0) == Header ? Repeats : Top.CreateNot(Repeats)));

  for (auto [Load, Later] : zip(Loads, Ahead.Loads)) {
    auto *Loaded =
        PHINode::Create(Load->getType(), 2, "ahead", Header->begin());
    Before.SetCurrentDebugLocation(Load->getDebugLoc());
    Top.SetCurrentDebugLocation(Load->getDebugLoc());
    Loaded->addIncoming(Before.Insert(First.prepare(*Load)), Entry);
    Loaded->addIncoming(Top.Insert(Later), Latch);
    Load->replaceAllUsesWith(Loaded);
  }
  for (Instruction *Load : Loads)
    Load->eraseFromParent();
  emitConditionalLoads(Ahead, &LI);
}
