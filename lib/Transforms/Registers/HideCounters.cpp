//===- HideCounters.cpp - Keeps unrolled loops lean
//-------------------------===//
//
// Given a run-time stride, loop strength reduction keeps a pointer or an offset
// for each access of each copy, which can double the registers of a loop.
//
//===----------------------------------------------------------------------===//

#include "ConvergentUnroll/Transforms/Registers/HideCounters.h"
#include "ConvergentUnroll/Target/Target.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/IR/IRBuilder.h"

using namespace llvm;
using namespace convergent_unroll;

/// The header phis of \p L from which \p Values are computed.
static SmallPtrSet<const PHINode *, 4> findCounters(const Loop &L,
                                                    ArrayRef<Value *> Values) {
  SmallSetVector<Value *, 32> Sources(Values.begin(), Values.end());
  SmallPtrSet<const PHINode *, 4> Counters;
  for (size_t Index = 0; Index < Sources.size(); ++Index) {
    if (L.isLoopInvariant(Sources[Index]))
      continue;
    auto *I = cast<Instruction>(Sources[Index]);
    if (isa<PHINode>(I) && I->getParent() == L.getHeader())
      Counters.insert(cast<PHINode>(I));
    else if (isa<BinaryOperator, CastInst, GetElementPtrInst>(I))
      Sources.insert(I->op_begin(), I->op_end());
  }
  return Counters;
}

/// A back end must be able to follow a generic pointer to its object, to learn
/// its memory space. So the pointer's step is hidden instead.
static bool hideStep(PHINode &Pointer, const Loop &L) {
  for (auto *Next = dyn_cast<GetElementPtrInst>(
           Pointer.getIncomingValueForBlock(L.getLoopLatch()));
       Next && L.contains(Next);
       Next = dyn_cast<GetElementPtrInst>(Next->getPointerOperand())) {
    auto *Index = find_if_not(Next->indices(),
                              [](const Value *V) { return isa<Constant>(V); });
    if (Index == Next->idx_end())
      continue;
    // A freeze would be folded. This call lasts until instruction selection.
    Type *Ty = (*Index)->getType();
    *Index = IRBuilder<>(Next).CreateIntrinsic(
        Intrinsic::expect, Ty, {*Index, Constant::getNullValue(Ty)});
    return true;
  }
  return false;
}

bool convergent_unroll::hideCounters(Loop &L, ScalarEvolution &SE,
                                     const Target &T) {
  SmallVector<Value *> RunTimeStrided;
  bool HasConstantAddresses = false;
  for (BasicBlock *BB : L.blocks()) {
    for (Instruction &I : *BB) {
      const auto *Counter = SE.isSCEVable(I.getType())
                                ? dyn_cast<SCEVAddRecExpr>(SE.getSCEV(&I))
                                : nullptr;
      if (!Counter || Counter->getLoop() != &L)
        continue;
      if (!isa<SCEVConstant>(Counter->getOperand(1)))
        RunTimeStrided.push_back(&I);
      else if (I.getType()->isPointerTy())
        HasConstantAddresses = true;
    }
  }
  auto Harmed = findCounters(L, RunTimeStrided);

  bool Changed = false;
  for (PHINode &Phi : L.getHeader()->phis()) {
    bool IsCounter =
        SE.isSCEVable(Phi.getType()) && isa<SCEVAddRecExpr>(SE.getSCEV(&Phi));

    if (!Harmed.contains(&Phi) && (!IsCounter || HasConstantAddresses))
      continue;
    if (Phi.getType()->isPointerTy() &&
        T.getMemorySpace(Phi.getType()->getPointerAddressSpace()) ==
            MemorySpace::Generic) {
      Changed |= L.getLoopLatch() && hideStep(Phi, L);
      continue;
    }
    // ScalarEvolution does not see through a freeze, which costs nothing.
    auto *Opaque =
        new FreezeInst(&Phi, "", L.getHeader()->getFirstInsertionPt());
    Phi.replaceUsesWithIf(Opaque,
                          [&](Use &U) { return U.getUser() != Opaque; });
    Changed = true;
  }
  return Changed;
}
