//===- AlignVersions.cpp - Makes wide accesses possible -------------------===//

#include "ConvergentUnroll/Analysis/Threads/CallSites.h"
#include "ConvergentUnroll/Support/Versions.h"
#include "ConvergentUnroll/Transforms/Specialise/SpecialisePasses.h"
#include "ConvergentUnroll/Transforms/Widen/Alignment.h"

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
    if (!isAligned(Widest, Size))
      return;
    if (Size >= Widest.value() && !Array.isDeclaration() &&
        none_of(Users, [&](const Function *F) {
          return Target::create(*F)->isKernel() &&
                 !Target::getKernelOfBody(*F) &&
                 getWrittenName(*F) != getWrittenName(Version);
        }))
      Own.push_back(&Array);
  }
  for (GlobalVariable *Array : Own)
    Array->setAlignment(std::max(Array->getAlign().valueOrOne(), Widest));
}

PreservedAnalyses AlignVersionsPass::run(Function &F,
                                         FunctionAnalysisManager &FAM) {
  if (!getKernelOfVersion(F))
    return PreservedAnalyses::all();
  alignSharedArrays(F);
  alignAccesses(F, FAM);
  return PreservedAnalyses::allInSet<CFGAnalyses>();
}
