//===- Copies.cpp - 0.1's copies of a loop's body -------------------------===//

#include "ConvergentUnroll/Transforms/Unroll/Copies.h"
#include "ConvergentUnroll/Compat/Rewriting.h"
#include "ConvergentUnroll/Transforms/Ivdep/Brackets.h"
#include "llvm/Analysis/ScopedNoAliasAA.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/UnrollLoop.h"

using namespace llvm;
using namespace convergent_unroll;

/// From markGate() to makeCopies(): the copy that keeps an exit.
static constexpr StringLiteral GateName = "convergent_unroll.gate";
/// From makeCopies() to removeClosedExits(): an exit that is never taken.
static constexpr StringLiteral ClosedName = "convergent_unroll.closed";

void convergent_unroll::markGate(const Gate &G) {
  IRBuilder<> Builder(G.Branch);
  G.Branch->setMetadata(
      GateName, MDNode::get(Builder.getContext(),
                            ConstantAsMetadata::get(Builder.getInt32(G.Copy))));
}

/// Removes the marks from the loop's own exits, so that no other loop can come
/// to take them for its own.
static SmallVector<Gate> takeGates(const Loop &L, const LoopInfo &LI) {
  SmallVector<Gate> Gates;
  for (BasicBlock *BB : L.blocks()) {
    Instruction *Exit = BB->getTerminator();
    MDNode *Mark = Exit->getMetadata(GateName);
    if (!Mark || LI.getLoopFor(BB) != &L)
      continue;
    Exit->setMetadata(GateName, nullptr);
    if (L.isLoopExiting(BB))
      Gates.push_back(
          {cast<BranchInst>(Exit),
           unsigned(mdconst::extract<ConstantInt>(Mark->getOperand(0))
                        ->getZExtValue())});
  }
  return Gates;
}

/// A loop around \p L can vanish with it, and its gates must too.
static void replaceWithCopies(Loop &L, const UnrollPlan &Plan, LoopAnalyses A) {
  SmallVector<std::pair<WeakVH, const Loop *>> Around;
  for (BasicBlock *BB : L.getOutermostLoop()->blocks())
    if (!L.contains(BB) && BB->getTerminator()->getMetadata(GateName))
      Around.emplace_back(BB->getTerminator(), A.LI.getLoopFor(BB));
  LoopPlan New = toLoopPlan(Plan);
  New.Request.BatchLoads = false;
  OperationInfo Ops;
  New.Exchanges = planExchanges(L, Ops);
  unrollCompletely(L, New, A);
  for (auto &[Handle, Home] : Around)
    if (auto *Exit = cast_or_null<Instruction>(Handle);
        Exit && A.LI.getLoopFor(Exit->getParent()) != Home)
      Exit->setMetadata(GateName, nullptr);
}

void convergent_unroll::makeCopies(Loop &L, const UnrollPlan &Plan,
                                   LoopAnalyses A) {
  SmallVector<Gate> Gates = takeGates(L, A.LI);
  if (Plan.Shape == Form::Complete)
    return replaceWithCopies(L, Plan, A);
  if (Plan.Count < 2)
    return;

  Function &F = *L.getHeader()->getParent();
  A.SE.forgetAllLoops();
  CopyMarks Marks(L);
  BodyCopies Copies(
      L, Plan.Count, [](const BranchInst &, unsigned) { return true; }, A.LI);
  Marks.numberInLoop(L, Plan.Count, [&](Instruction &I, unsigned Copy) {
    return cast<Instruction>(Copies.find({&I, Copy}));
  });
  for (auto [Branch, Open] : Gates) {
    for (unsigned Copy : seq(Plan.Count)) {
      if (Copy == Open)
        continue;
      auto *Exit = cast<BranchInst>(Copies.find({Branch, Copy}));
      Exit->setCondition(ConstantInt::getBool(
          F.getContext(), L.contains(Exit->getSuccessor(0))));
      Exit->setMetadata(ClosedName, MDNode::get(F.getContext(), {}));
    }
  }
  A.DT.recalculate(F);
  A.AC.clear();
  simplifyLoopAfterUnroll(&L, /*SimplifyIVs=*/false, &A.LI, &A.SE, &A.DT, &A.AC,
                          &A.TTI);
}

void convergent_unroll::removeClosedExits(Function &F) {
  SmallSetVector<BasicBlock *, 8> Joined;
  for (BasicBlock &BB : F) {
    Instruction *Exit = BB.getTerminator();
    Exit->setMetadata(GateName, nullptr);
    if (!Exit->getMetadata(ClosedName))
      continue;
    Exit->setMetadata(ClosedName, nullptr);
    if (ConstantFoldTerminator(&BB))
      Joined.insert(BB.getSingleSuccessor());
  }
  for (BasicBlock *BB : Joined)
    MergeBlockIntoPredecessor(BB);
}

IndependentCopies::IndependentCopies(Loop &L, unsigned Count) : Count(Count) {
  bool HasPromise = hasIvdep(L) && areBracketsIntact(L);
  Marks.emplace(L);
  if (HasPromise)
    Declaration = &*L.getHeader()->getFirstInsertionPt();
}

static const MDNode *getDeclaredDomain(const Instruction &I) {
  const auto *Call = dyn_cast<NoAliasScopeDeclInst>(&I);
  return Call
             ? AliasScopeNode(cast<MDNode>(Call->getScopeList()->getOperand(0)))
                   .getDomain()
             : nullptr;
}

void IndependentCopies::finish(Loop *Remaining, DominatorTree &DT) {
  auto *First = cast_or_null<Instruction>(Declaration);
  if (!First)
    return;
  SmallVector<Instruction *> InCopies;
  if (Remaining)
    for (BasicBlock *BB : Remaining->blocks())
      for (Instruction &I : *BB)
        if (getDeclaredDomain(I) == getDeclaredDomain(*First))
          InCopies.push_back(&I);
  if (InCopies.size() != Count) {
    Marks->numberByDominance(*First->getFunction(), DT);
    if (Remaining)
      setPromises(*Remaining, {});
    return;
  }
  sort(InCopies, [&](const Instruction *A, const Instruction *B) {
    return DT.dominates(A, B);
  });
  Marks->numberInLoop(*Remaining, Count, [&](Instruction &, unsigned Copy) {
    return InCopies[Copy];
  });
}
