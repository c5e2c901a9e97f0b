//===- WidenAccesses.cpp - Frees accesses that clang holds back -----------===//

#include "ConvergentUnroll/Transforms/Widen/WidenAccesses.h"
#include "ConvergentUnroll/Analysis/Memory/PlainAccess.h"
#include "ConvergentUnroll/Plan/RegisterCap.h"
#include "ConvergentUnroll/Support/Markers.h"
#include "ConvergentUnroll/Transforms/Batching/SplitCopy.h"
#include "ConvergentUnroll/Transforms/Unroll/Protections.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace convergent_unroll;

/// `float4` is a struct, so assigning one is a memcpy. The back end makes two
/// 8-byte accesses of that, and its temporaries stay on the stack.
static bool isVectorCopy(const Instruction &I) {
  const auto *Copy = dyn_cast<MemCpyInst>(&I);
  return Copy && getPlainRead(*Copy, Operation()) &&
         Copy->getDestAlign().valueOrOne() >= VectorCopyBytes;
}

/// Whether \p Pointer is into a variable that is not only copied whole. LLVM
/// does better with its fields than with a vector.
static bool isUsedInParts(const Value &Pointer) {
  const auto *Slot = dyn_cast<AllocaInst>(getUnderlyingObject(&Pointer));
  return Slot && !all_of(Slot->users(), [](const User *U) {
           const auto &I = cast<Instruction>(*U);
           return I.isLifetimeStartOrEnd() || isVectorCopy(I);
         });
}

/// Whether no pointer can be made from \p Number, a part of an address.
static bool isOnlyCompared(const Value &Number) {
  return all_of(Number.users(), [](const User *U) {
    return isa<ICmpInst>(U) ||
           (isa<BinaryOperator, TruncInst>(U) && isOnlyCompared(*U));
  });
}

/// Whether \p Arg is only read through, and its address tested, as code does
/// that has a path for aligned arrays. LLVM takes the test for an escape, and
/// then cannot use the read-only cache or move the loads above a store.
static bool isReadAndTested(const Argument &Arg) {
  SmallSetVector<const Value *, 16> Derived;
  Derived.insert(&Arg);
  bool IsTested = false;
  for (size_t Index = 0; Index < Derived.size(); ++Index) {
    for (const User *U : Derived[Index]->users()) {
      const auto *Load = dyn_cast<LoadInst>(U);
      if (isa<GetElementPtrInst, AddrSpaceCastInst, PHINode, SelectInst>(U))
        Derived.insert(U);
      else if (isa<ICmpInst>(U) || (isa<PtrToIntInst>(U) && isOnlyCompared(*U)))
        IsTested = true;
      else if (!Load || !Load->isSimple())
        return false;
    }
  }
  return IsTested;
}

PreservedAnalyses WidenAccessesPass::run(Function &F,
                                         FunctionAnalysisManager &) const {
  if (!Setup.Options.Automatic)
    return PreservedAnalyses::all();
  ModuleContext Context = Setup.getContext(*F.getParent());
  const Target &T = Context.Ops.getTarget(F);
  if (!T.hasMeasuredCostModel() || !T.isKernel() || F.hasOptSize())
    return PreservedAnalyses::all();

  SmallVector<MemCpyInst *> Copies;
  for (Instruction &I : instructions(F))
    if (auto *Copy = dyn_cast<MemCpyInst>(&I);
        Copy && isVectorCopy(*Copy) && !isUsedInParts(*Copy->getRawSource()) &&
        !isUsedInParts(*Copy->getRawDest()))
      Copies.push_back(Copy);
  SmallVector<Argument *> Inputs;
  for (Argument &Arg : F.args())
    if (Arg.hasNoAliasAttr() && !Arg.onlyReadsMemory() &&
        !Arg.hasAttribute(Attribute::WriteOnly) && isReadAndTested(Arg))
      Inputs.push_back(&Arg);
  if ((Copies.empty() && Inputs.empty()) || !canBeKeptLaunching(F, Context))
    return PreservedAnalyses::all();

  markChanged(F);
  for (MemCpyInst *Copy : Copies) {
    // The automatic mode was measured with accesses that claim no more
    // alignment than their size, and that are not told apart by ivdep's copies.
    Copy->setDestAlignment(Align(VectorCopyBytes));
    Copy->setMetadata(marker::Copy, nullptr);
    splitCopy(*Copy);
  }
  for (Argument *Arg : Inputs)
    Arg->addAttr(Attribute::ReadOnly);
  return PreservedAnalyses::allInSet<CFGAnalyses>();
}
