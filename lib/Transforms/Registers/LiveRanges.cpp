//===- LiveRanges.cpp - Keeps unrolled loops lean -------------------------===//
//
// Two back-end passes that are harmless on a rolled loop can double the
// registers of an unrolled one:
//
// - Machine sinking moves `sum += a[k] * b[k]` down to its next use. That was
//   the latch and is now some later copy, so all the a and b stay live.
// - Given a run-time stride, loop strength reduction keeps a pointer or an
//   offset for each access of each copy.
//
//===----------------------------------------------------------------------===//

#include "ConvergentUnroll/Transforms/Registers/LiveRanges.h"
#include "ConvergentUnroll/Cost/RegisterPressure.h"
#include "ConvergentUnroll/Support/Instructions.h"
#include "ConvergentUnroll/Target/Target.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/IR/IRBuilder.h"

using namespace llvm;
using namespace convergent_unroll;

/// Fewer than this many registers are not worth constraining the back end for.
static constexpr unsigned MinRegistersSaved = 24;

/// The registers that feed arithmetic whose only purpose is the next iteration.
static unsigned countDeferredInputs(const Loop &L,
                                    ArrayRef<Instruction *> Carried) {
  SmallPtrSet<const Value *, 32> Deferred, Inputs;
  SmallVector<const Instruction *> Pending(Carried);
  auto IsHeaderPhi = [&](const Value *V) {
    return isa<PHINode>(V) && cast<PHINode>(V)->getParent() == L.getHeader();
  };
  auto IsLater = [&](const User *U) {
    return Deferred.contains(U) || !L.contains(cast<Instruction>(U)) ||
           IsHeaderPhi(U);
  };
  while (!Pending.empty()) {
    const Instruction *I = Pending.pop_back_val();
    if (!L.contains(I) || Deferred.contains(I))
      continue;
    bool CanSink =
        !isa<PHINode>(I) && !I->mayReadOrWriteMemory() && !isConvergentCall(*I);
    if (!CanSink || !all_of(I->users(), IsLater)) {
      Inputs.insert(I);
      continue;
    }
    Inputs.erase(I);
    Deferred.insert(I);
    for (const Value *Operand : I->operands())
      if (const auto *Earlier = dyn_cast<Instruction>(Operand))
        Pending.push_back(Earlier);
  }
  unsigned Registers = 0;
  for (const Value *V : Inputs)
    if (!is_contained(Carried, V) && !IsHeaderPhi(V))
      Registers += getRegisterCount(*V);
  return Registers;
}

SmallVector<Instruction *, 0>
convergent_unroll::findValuesToPin(const Loop &L, unsigned Count) {
  // Sinking is from one block to another.
  if (L.getNumBlocks() <= 2)
    return {};
  SmallVector<Instruction *, 0> Carried;
  for (PHINode &Phi : L.getHeader()->phis()) {
    auto *Next =
        dyn_cast<Instruction>(Phi.getIncomingValueForBlock(L.getLoopLatch()));
    if (Next && !isa<PHINode>(Next) && countDeferredInputs(L, Next) != 0)
      Carried.push_back(Next);
  }
  if (uint64_t(countDeferredInputs(L, Carried)) * (Count - 1) <
      MinRegistersSaved)
    return {};
  return Carried;
}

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
