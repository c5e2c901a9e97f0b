//===- AlignVersions.cpp - Makes wide accesses possible -------------------===//

#include "ConvergentUnroll/Analysis/Threads/CallSites.h"
#include "ConvergentUnroll/Support/Versions.h"
#include "ConvergentUnroll/Transforms/Specialise/SpecialisePasses.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace convergent_unroll;

static constexpr Align Widest = Align::Constant<16>();
/// Padding cannot bring this much static shared memory to its limit of 48 KiB.
static constexpr uint64_t AmpleSharedBytes = 32UL * 1024;

/// Aligns the shared arrays that only this kernel uses, unless the padding
/// could take memory that a launch needs.
static void alignSharedArrays(Function &Version) {
  Module &M = *Version.getParent();
  std::unique_ptr<Target> T = Target::create(Version);
  SmallVector<GlobalVariable *> Own;
  uint64_t Total = 0;
  bool NeedsPadding = false, HasDynamic = false;
  for (GlobalVariable &Array : M.globals()) {
    if (T->getMemorySpace(Array.getAddressSpace()) != MemorySpace::Shared)
      continue;
    FunctionSet Users = findUsingFunctions(Array);
    if (!Users.contains(&Version) &&
        !Users.contains(getGeneralVersion(Version)))
      continue;
    uint64_t Size = M.getDataLayout().getTypeAllocSize(Array.getValueType());
    Total += alignTo(Size, Widest);
    NeedsPadding |= !isAligned(Widest, Size);
    HasDynamic |= Array.isDeclaration();
    if (Size >= Widest.value() && !Array.isDeclaration() &&
        none_of(Users, [&](const Function *F) {
          return Target::create(*F)->isKernel() &&
                 !Target::getKernelOfBody(*F) &&
                 getWrittenName(*F) != getWrittenName(Version);
        }))
      Own.push_back(&Array);
  }
  if (NeedsPadding && (HasDynamic || Total > AmpleSharedBytes))
    return;
  for (GlobalVariable *Array : Own)
    Array->setAlignment(std::max(Array->getAlign().valueOrOne(), Widest));
}

static Align findAlignment(Value &Address, ScalarEvolution &SE) {
  const SCEV *Whole = SE.getSCEV(&Address);
  const auto *Base = dyn_cast<SCEVUnknown>(SE.getPointerBase(Whole));
  if (!Base)
    return {};
  // An address keeps its low bits from one address space to another.
  const DataLayout &Layout = SE.getDataLayout();
  Value *Object = Base->getValue();
  Align OfBase = isa<AddrSpaceCastOperator>(Object)
                     ? findAlignment(*cast<User>(Object)->getOperand(0), SE)
                     : std::min(getKnownAlignment(Object, Layout), Widest);
  return Align(
      uint64_t(1) << std::min<unsigned>(
          SE.getMinTrailingZeros(SE.removePointerBase(Whole)), Log2(OfBase)));
}

PreservedAnalyses AlignVersionsPass::run(Function &F,
                                         FunctionAnalysisManager &FAM) {
  if (!getGeneralVersion(F))
    return PreservedAnalyses::all();
  alignSharedArrays(F);
  for (Instruction &I : F.getEntryBlock())
    if (auto *Array = dyn_cast<AllocaInst>(&I))
      Array->setAlignment(std::max(Array->getAlign(), Widest));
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
  return PreservedAnalyses::allInSet<CFGAnalyses>();
}
