//===- LowerIvdep.cpp - From ivdep markers to a promise -------------------===//
//
// Puts the accesses of the loop's body in an access group, and names the group
// in a loop property of our own. llvm.loop.parallel_accesses would claim too
// much: it has no distance, and covers the body's own variables.
//
//===----------------------------------------------------------------------===//

#include "ConvergentUnroll/Transforms/Ivdep/LowerIvdep.h"
#include "ConvergentUnroll/Analysis/Memory/NamedArray.h"
#include "ConvergentUnroll/Plan/LoopMetadata.h"
#include "ConvergentUnroll/Transforms/Ivdep/Brackets.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace convergent_unroll;

/// A loop that never repeats is not in LoopInfo, and its marker must not be
/// taken for that of the loop around it.
static Loop *findMarkedLoop(const BasicBlock &Marked, const LoopInfo &LI) {
  Loop *L = LI.getLoopFor(&Marked);
  if (!L || L->getHeader() == &Marked)
    return L;
  bool FollowsTest = Marked.getSinglePredecessor() == L->getHeader() &&
                     L->isLoopExiting(L->getHeader());
  return FollowsTest ? L : nullptr;
}

static bool writesData(const Instruction &I) {
  if (const auto *Store = dyn_cast<StoreInst>(&I))
    return !isScalarVariable(Store->getPointerOperand());
  const auto *Bulk = dyn_cast<MemIntrinsic>(&I);
  return Bulk && !isScalarVariable(Bulk->getRawDest());
}

/// Finds the block after the loop's condition, which is left out of the promise
/// because rotation will move it into the previous iteration.
static BasicBlock *findBody(const Loop &L, const DominatorTree &DT) {
  BasicBlock *Body = L.getHeader();
  if (L.isRotatedForm())
    return Body;
  for (auto *Node = DT.getNode(L.getLoopLatch());
       Node->getBlock() != L.getHeader(); Node = Node->getIDom())
    if (L.isLoopExiting(Node->getIDom()->getBlock()))
      Body = Node->getBlock();
  bool IsCondition = all_of(L.blocks(), [&](const BasicBlock *Block) {
    return DT.dominates(Body, Block) || none_of(*Block, writesData);
  });
  return IsCondition ? Body : L.getHeader();
}

/// Marks the private arrays that are declared before the loop.
static void markOutlivingArrays(const Loop &L, MDNode &Group,
                                const DominatorTree &DT) {
  unsigned Kind = Group.getContext().getMDKindID(IvdepName);
  for (auto *Node = DT.getNode(L.getHeader())->getIDom(); Node;
       Node = Node->getIDom())
    for (Instruction &I : *Node->getBlock()) {
      auto *Start = dyn_cast<IntrinsicInst>(&I);
      if (!Start || Start->getIntrinsicID() != Intrinsic::lifetime_start)
        continue;
      auto *Slot = dyn_cast<AllocaInst>(
          Start->getArgOperand(Start->arg_size() - 1)->stripPointerCasts());
      if (Slot && !isScalarVariable(Slot))
        addAccessGroup(*Slot, Kind, Group);
    }
}

/// The inliner passes a call's access groups on to the callee's accesses.
static bool mayBecomeAccess(const Instruction &I) {
  return isa<LoadInst, StoreInst, MemIntrinsic>(I) ||
         (isa<CallBase>(I) && !isa<IntrinsicInst>(I) &&
          I.mayReadOrWriteMemory());
}

/// \p Array is that of the clause, or null.
static SmallVector<Instruction *>
findPromisedAccesses(const Loop &L, const BasicBlock &Body, const Value *Array,
                     const DominatorTree &DT) {
  SmallVector<Instruction *> Accesses;
  for (BasicBlock *Block : L.blocks())
    if (DT.dominates(&Body, Block))
      append_range(Accesses, make_pointer_range(*Block));
  if (!Array) {
    erase_if(Accesses, [](Instruction *I) { return !mayBecomeAccess(*I); });
    return Accesses;
  }
  const NamedArray Named(*Array, L);
  Function &Owner = *L.getHeader()->getParent();
  for (Function &F : *Owner.getParent())
    if (&F != &Owner && Named.mayBeNamedIn(F))
      append_range(Accesses, make_pointer_range(instructions(F)));
  erase_if(Accesses, [&](Instruction *I) { return !Named.isAccessedBy(*I); });
  return Accesses;
}

void convergent_unroll::lowerIvdep(BasicBlock &Marked,
                                   ArrayRef<IvdepClauses> Pragmas,
                                   DominatorTree &DT, LoopInfo &LI) {
  Loop *L = findMarkedLoop(Marked, LI);
  if (!L)
    return;
  unifyLatches(*L, DT, LI);
  if (!L->getLoopLatch())
    return;

  BasicBlock *Body = findBody(*L, DT);
  SmallVector<IvdepPromise, 1> Promises;
  for (const auto &[Safelen, Array] : Pragmas) {
    MDNode *Group = MDNode::getDistinct(Marked.getContext(), {});
    for (Instruction *Access : findPromisedAccesses(*L, *Body, Array, DT))
      addAccessGroup(*Access, LLVMContext::MD_access_group, *Group);
    markOutlivingArrays(*L, *Group, DT);
    Promises.push_back({Group, Safelen, Array != nullptr});
  }
  setPromises(*L, Promises);
  addBrackets(*L, &*Body->getFirstInsertionPt());
}
