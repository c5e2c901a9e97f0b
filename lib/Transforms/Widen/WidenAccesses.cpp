//===- WidenAccesses.cpp - Frees accesses that clang holds back -----------===//

#include "ConvergentUnroll/Transforms/Widen/WidenAccesses.h"
#include "ConvergentUnroll/Analysis/Memory/PlainAccess.h"
#include "ConvergentUnroll/Plan/RegisterCap.h"
#include "ConvergentUnroll/Transforms/Unroll/Protections.h"
#include "ConvergentUnroll/Transforms/Widen/Alignment.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Support/CommandLine.h"

using namespace llvm;
using namespace convergent_unroll;

static cl::opt<unsigned> MinArrayBytes(
    "convergent-unroll-min-aligned-array", cl::Hidden, cl::init(256),
    cl::desc("The bytes from which a private array is taken to stay on the "
             "stack, and is aligned for wide accesses"));

/// `float4` is a struct, so assigning one is a memcpy. The back end makes two
/// 8-byte accesses of that, and its temporaries stay on the stack.
static bool isVectorCopy(const Instruction &I) {
  const auto *Copy = dyn_cast<MemCpyInst>(&I);
  const auto *Length =
      Copy ? dyn_cast<ConstantInt>(Copy->getLength()) : nullptr;
  return Length && Length->equalsInt(VectorCopyBytes) && !Copy->isVolatile() &&
         Copy->getSourceAlign().valueOrOne() >= Widest &&
         Copy->getDestAlign().valueOrOne() >= Widest;
}

static void copyAsVector(MemCpyInst &Copy) {
  IRBuilder<> Builder(&Copy);
  Instruction *Load = Builder.CreateAlignedLoad(
      FixedVectorType::get(Builder.getInt32Ty(), VectorCopyBytes / 4),
      Copy.getRawSource(), Widest);
  Instruction *Store =
      Builder.CreateAlignedStore(Load, Copy.getRawDest(), Widest);
  for (Instruction *Access : {Load, Store})
    Access->copyMetadata(Copy,
                         {LLVMContext::MD_alias_scope, LLVMContext::MD_noalias,
                          LLVMContext::MD_access_group});
  Copy.eraseFromParent();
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
  SmallVector<AllocaInst *> Arrays;
  for (Instruction &I : instructions(F)) {
    if (isVectorCopy(I))
      Copies.push_back(cast<MemCpyInst>(&I));
    if (auto *Array = dyn_cast<AllocaInst>(&I);
        Array && Array->isStaticAlloca() && Array->getAlign() < Widest &&
        Array->getAllocationSize(F.getDataLayout())->getKnownMinValue() >=
            MinArrayBytes)
      Arrays.push_back(Array);
  }
  SmallVector<Argument *> Inputs;
  for (Argument &Arg : F.args())
    if (Arg.hasNoAliasAttr() && !Arg.onlyReadsMemory() &&
        !Arg.hasAttribute(Attribute::WriteOnly) && isReadAndTested(Arg))
      Inputs.push_back(&Arg);
  if ((Copies.empty() && Inputs.empty() && Arrays.empty()) ||
      !canBeKeptLaunching(F, Context))
    return PreservedAnalyses::all();

  markChanged(F);
  for (MemCpyInst *Copy : Copies)
    copyAsVector(*Copy);
  for (AllocaInst *Array : Arrays)
    Array->setAlignment(Widest);
  for (Argument *Arg : Inputs)
    Arg->addAttr(Attribute::ReadOnly);
  return PreservedAnalyses::allInSet<CFGAnalyses>();
}
