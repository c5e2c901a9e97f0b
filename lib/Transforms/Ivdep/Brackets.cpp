//===- Brackets.cpp - Keeping an ivdep promise true -----------------------===//

#include "ConvergentUnroll/Transforms/Ivdep/Brackets.h"
#include "ConvergentUnroll/Support/Markers.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace convergent_unroll;

void convergent_unroll::setPromises(Loop &L, ArrayRef<IvdepPromise> Promises) {
  LLVMContext &Context = L.getHeader()->getContext();
  SmallVector<MDNode *, 2> Properties;
  for (const IvdepPromise &Promise : Promises)
    Properties.push_back(MDNode::get(
        Context, {MDString::get(Context, Promise.NamesArray ? IvdepArrayName
                                                            : IvdepName),
                  Promise.Group,
                  ConstantAsMetadata::get(ConstantInt::get(
                      Type::getInt32Ty(Context), Promise.Safelen))}));
  L.setLoopID(makePostTransformationMetadata(Context, L.getLoopID(),
                                             {IvdepName}, Properties));
}

void convergent_unroll::addAccessGroup(Instruction &I, unsigned Kind,
                                       MDNode &Group) {
  I.setMetadata(Kind, uniteAccessGroups(I.getMetadata(Kind), &Group));
}

static MDNode *addBracket(Instruction &Before) {
  MDNode *Group = MDNode::getDistinct(Before.getContext(), {});
  IRBuilder<> Builder(&Before);
  CallInst *Bracket =
      Builder.CreateIntrinsic(Builder.getVoidTy(), Intrinsic::sideeffect, {});
  Bracket->setMetadata(LLVMContext::MD_access_group, Group);
  // Two brackets that are merged lose their groups, but keep this.
  Bracket->addFnAttr(Attribute::get(Before.getContext(), marker::Brackets));
  return Group;
}

void convergent_unroll::addBrackets(Loop &L, Instruction *Start) {
  LLVMContext &Context = L.getHeader()->getContext();
  MDNode *Property =
      MDNode::get(Context, {MDString::get(Context, marker::Brackets),
                            Start ? addBracket(*Start) : nullptr,
                            addBracket(*L.getLoopLatch()->getTerminator())});
  L.setLoopID(
      makePostTransformationMetadata(Context, L.getLoopID(), {}, {Property}));
}

void convergent_unroll::eraseBrackets(Loop &L) {
  for (BracketSide Which : {Opening, Closing})
    for (Instruction *Bracket : findBrackets(L, Which))
      Bracket->eraseFromParent();
}

void convergent_unroll::restoreAccessGroups(CallBase &Call, const LoopInfo &LI,
                                            const DominatorTree &DT) {
  for (const Loop *L = LI.getLoopFor(Call.getParent()); L;
       L = L->getParentLoop()) {
    SmallVector<Instruction *, 1> Open = findBrackets(*L, Opening),
                                  Close = findBrackets(*L, Closing);
    if (Open.size() != 1 || Close.size() != 1 ||
        !DT.dominates(Open.front(), &Call) ||
        DT.dominates(Close.front(), &Call))
      continue;
    IvdepInfo Info(*L);
    for (const IvdepPromise &Promise : Info.promises())
      if (!Promise.NamesArray)
        addAccessGroup(Call, LLVMContext::MD_access_group, *Promise.Group);
  }
}
