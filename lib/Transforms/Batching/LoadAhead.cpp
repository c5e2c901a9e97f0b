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
