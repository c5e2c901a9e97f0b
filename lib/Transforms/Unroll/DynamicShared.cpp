//===- DynamicShared.cpp - Names that may be one array --------------------===//

#include "ConvergentUnroll/Transforms/Unroll/DynamicShared.h"
#include "ConvergentUnroll/Analysis/Memory/MemoryObjects.h"
#include "ConvergentUnroll/Analysis/Threads/CallSites.h"
#include "ConvergentUnroll/Transforms/Unroll/Protections.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/ReplaceConstant.h"

using namespace llvm;
using namespace convergent_unroll;

static void hideName(GlobalVariable &Array, Function &F) {
  convertUsersOfConstantsToInstructions(&Array, &F);
  SmallVector<Use *> Uses;
  for (Use &U : Array.uses())
    if (auto *I = dyn_cast<Instruction>(U.getUser());
        I && I->getFunction() == &F)
      Uses.push_back(&U);
  if (Uses.empty())
    return;
  IRBuilder<> Builder(&*F.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  Type *Number = F.getDataLayout().getIntPtrType(Array.getType());
  Value *Hidden = Builder.CreateIntToPtr(
      Target::create(F)->emitOpaqueCopy(Builder,
                                        Builder.CreatePtrToInt(&Array, Number)),
      Array.getType());
  for (Use *U : Uses)
    U->set(Hidden);
}

bool convergent_unroll::hideDynamicSharedNames(Module &M) {
  MapVector<Function *, SmallVector<GlobalVariable *, 2>> NamesIn;
  for (GlobalVariable &Array : M.globals())
    if (Array.isDeclaration() && Array.getValueType()->isEmptyTy() &&
        !all_of(Array.users(), IsaPred<PtrToIntOperator>))
      for (Function *F : findUsingFunctions(Array))
        if (mayBeDynamicShared(&Array, *Target::create(*F)))
          NamesIn[F].push_back(&Array);
  NamesIn.remove_if([](const auto &Entry) { return Entry.second.size() < 2; });

  DenseSet<std::pair<GlobalVariable *, Function *>> Done;
  for (const auto &[Root, Names] : NamesIn) {
    markChanged(*Root);
    for (Function *F : findWithCallees(Root)) {
      for (GlobalVariable *Array : Names)
        if (Done.insert({Array, F}).second)
          hideName(*Array, *F);
      for (Instruction &I : instructions(F))
        I.setMetadata(LLVMContext::MD_tbaa, nullptr);
    }
  }
  return !NamesIn.empty();
}
