//===- IvdepBrackets.cpp - Whether a promise still holds ------------------===//

#include "ConvergentUnroll/Analysis/Memory/IvdepBrackets.h"
#include "ConvergentUnroll/Support/Markers.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace convergent_unroll;

bool convergent_unroll::hasBrackets(const Loop &L) {
  return findOptionMDForLoop(&L, marker::Brackets) != nullptr;
}

bool convergent_unroll::isBracket(const Instruction &I) {
  const auto *Call = dyn_cast<IntrinsicInst>(&I);
  return Call && Call->getIntrinsicID() == Intrinsic::sideeffect &&
         (Call->hasFnAttr(marker::Brackets) ||
          Call->hasMetadata(LLVMContext::MD_access_group));
}

static bool isInGroup(const Instruction &I, const MDNode &Group) {
  return hasAccessGroup(I.getMetadata(LLVMContext::MD_access_group), Group);
}

static const MDNode *getGroup(const Loop &L, BracketSide Which) {
  const MDNode *Property = findOptionMDForLoop(&L, marker::Brackets);
  if (!Property || Property->getNumOperands() != 3)
    return nullptr;
  return dyn_cast_or_null<MDNode>(Property->getOperand(Which));
}

SmallVector<Instruction *, 1>
convergent_unroll::findBrackets(const Loop &L, BracketSide Which) {
  SmallVector<Instruction *, 1> Brackets;
  if (const MDNode *Group = getGroup(L, Which))
    for (BasicBlock *Block : L.blocks())
      for (Instruction &I : *Block)
        if (isBracket(I) && isInGroup(I, *Group))
          Brackets.push_back(&I);
  return Brackets;
}

/// Collects what can run from \p From until \p To or the back edge.
static void collectUntil(const Loop &L, const Instruction *From,
                         const Instruction *To,
                         SmallPtrSetImpl<const Instruction *> &Seen) {
  SmallVector<const Instruction *> Work{From};
  while (!Work.empty()) {
    const Instruction *I = Work.pop_back_val();
    if (I == To || !Seen.insert(I).second)
      continue;
    if (!I->isTerminator()) {
      Work.push_back(I->getNextNode());
      continue;
    }
    for (const BasicBlock *Next : successors(I))
      if (Next != L.getHeader() && L.contains(Next))
        Work.push_back(&Next->front());
  }
}

bool convergent_unroll::areBracketsIntact(const Loop &L) {
  SmallVector<Instruction *, 1> Open = findBrackets(L, Opening);
  SmallVector<Instruction *, 1> Close = findBrackets(L, Closing);
  if (Close.size() != 1 || Open.size() != (getGroup(L, Opening) ? 1 : 0))
    return false;
  // A loop that is rotated as a whole has its closing bracket first.
  SmallPtrSet<const Instruction *, 32> Outside;
  collectUntil(L, Close.front(), Open.empty() ? nullptr : Open.front(),
               Outside);
  if (!Open.empty())
    collectUntil(L, &L.getHeader()->front(), Open.front(), Outside);
  IvdepInfo Info(L);
  return all_of(Info.promises(), [&](const IvdepPromise &Promise) {
    return none_of(Outside, [&](const Instruction *I) {
      return !isBracket(*I) && isInGroup(*I, *Promise.Group);
    });
  });
}
