//===- ArgumentUse.cpp - Whether an array is read or written --------------===//

#include "ConvergentUnroll/Analysis/Threads/ArgumentUse.h"
#include "ConvergentUnroll/Analysis/Memory/MemoryObjects.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace convergent_unroll;

static bool readsThrough(const Use &U, const Operation &Op) {
  if (Op.Access)
    return Op.Access->What != AccessCall::Store;
  if (const auto *Call = dyn_cast<CallBase>(U.getUser());
      Call && Call->isArgOperand(&U) &&
      Call->onlyWritesMemory(U.getOperandNo()))
    return false;
  return cast<Instruction>(U.getUser())->mayReadFromMemory();
}

ArgumentUse::ArgumentUse(const Argument &Arg, OperationInfo &Ops) {
  WrittenMemory Written(Ops.getTarget(*Arg.getParent()));
  SmallSetVector<const Value *, 16> Derived;
  Derived.insert(&Arg);
  for (size_t Index = 0; Index < Derived.size(); ++Index) {
    for (const Use &U : Derived[Index]->uses()) {
      const auto &I = *cast<Instruction>(U.getUser());
      if (I.getType()->isPointerTy() && !isa<LoadInst>(I))
        Derived.insert(&I);
      // It may be read through a copy of the pointer.
      if (isa<PtrToIntInst, InsertValueInst>(I) ||
          (isa<StoreInst>(I) && U.getOperandNo() == 0)) {
        IsRead = true;
        continue;
      }
      // Asm can read memory without telling LLVM.
      if (!I.mayReadOrWriteMemory() && !isa<CallBase>(I))
        continue;
      Operation Op = Ops.describe(I);
      Written.add(I, Op);
      IsRead |= readsThrough(U, Op);
    }
  }
  IsWritten = Written.containsObjectOf(&Arg);
}
