//===- AlignVersions.cpp - Makes wide accesses possible -------------------===//

#include "ConvergentUnroll/Analysis/Memory/PlainAccess.h"
#include "ConvergentUnroll/Analysis/Threads/CallSites.h"
#include "ConvergentUnroll/Support/Versions.h"
#include "ConvergentUnroll/Transforms/Specialise/SpecialisePasses.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Operator.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace convergent_unroll;

/// Aligns the shared arrays that only this kernel uses, unless that takes
/// padding, which could cost a launch or a resident block.
static void alignSharedArrays(Function &Version) {
  Module &M = *Version.getParent();
  std::unique_ptr<Target> T = Target::create(Version);
  SmallVector<GlobalVariable *> Own;
  for (GlobalVariable &Array : M.globals()) {
    if (T->getMemorySpace(Array.getAddressSpace()) != MemorySpace::Shared)
      continue;
    FunctionSet Users = findUsingFunctions(Array);
    if (!Users.contains(&Version) &&
        !Users.contains(getKernelOfVersion(Version)))
      continue;
    uint64_t Size = M.getDataLayout().getTypeAllocSize(Array.getValueType());
    if (!isAligned(Align(VectorCopyBytes), Size))
      return;
    if (Size >= VectorCopyBytes && !Array.isDeclaration() &&
        none_of(Users, [&](const Function *F) {
          return Target::create(*F)->isKernel() &&
                 !Target::getKernelOfBody(*F) &&
                 getWrittenName(*F) != getWrittenName(Version);
        }))
      Own.push_back(&Array);
  }
  for (GlobalVariable *Array : Own)
    Array->setAlignment(
        std::max(Array->getAlign().valueOrOne(), Align(VectorCopyBytes)));
}

static Align findAlignment(Value &Address, ScalarEvolution &SE) {
  const SCEV *Whole = SE.getSCEV(&Address);
  const auto *Base = dyn_cast<SCEVUnknown>(SE.getPointerBase(Whole));
  if (!Base)
    return {};
  // An address keeps its low bits from one address space to another.
  const DataLayout &Layout = SE.getDataLayout();
  Value *Object = Base->getValue();
  Align OfBase =
      isa<AddrSpaceCastOperator>(Object)
          ? findAlignment(*cast<User>(Object)->getOperand(0), SE)
          : std::min(getKnownAlignment(Object, Layout), Align(VectorCopyBytes));
  return Align(
      uint64_t(1) << std::min<unsigned>(
          SE.getMinTrailingZeros(SE.removePointerBase(Whole)), Log2(OfBase)));
}

/// Aligns the private arrays of \p F for wide accesses, and gives each load and
/// store the alignment that its address is known to have.
static void alignAccesses(Function &F, FunctionAnalysisManager &FAM) {
  for (Instruction &I : F.getEntryBlock())
    if (auto *Array = dyn_cast<AllocaInst>(&I))
      Array->setAlignment(std::max(Array->getAlign(), Align(VectorCopyBytes)));
  FAM.invalidate(F, PreservedAnalyses::allInSet<CFGAnalyses>());

  // LLVM's own inference goes by known bits, which it loses in most loops.
  auto &SE = FAM.getResult<ScalarEvolutionAnalysis>(F);
  for (Instruction &I : instructions(F)) {
    Value *Address = getLoadStorePointerOperand(&I);
    if (!Address)
      continue;
    Align Known = findAlignment(*Address, SE);
    if (auto *Load = dyn_cast<LoadInst>(&I))
      Load->setAlignment(std::max(Load->getAlign(), Known));
    else if (auto *Store = dyn_cast<StoreInst>(&I))
      Store->setAlignment(std::max(Store->getAlign(), Known));
  }
}

PreservedAnalyses AlignVersionsPass::run(Function &F,
                                         FunctionAnalysisManager &FAM) {
  if (!getKernelOfVersion(F))
    return PreservedAnalyses::all();
  alignSharedArrays(F);
  alignAccesses(F, FAM);
  return PreservedAnalyses::allInSet<CFGAnalyses>();
}
