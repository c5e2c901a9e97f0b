//===- LaneExchanges.cpp - A shuffle that serves as a barrier -------------===//

#include "ConvergentUnroll/Analysis/Threads/LaneExchanges.h"
#include "ConvergentUnroll/Analysis/Memory/MemoryObjects.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace convergent_unroll;

SmallVector<Instruction *>
convergent_unroll::findLaneExchanges(const Loop &L, OperationInfo &Ops) {
  const Target &T = Ops.getTarget(*L.getHeader()->getParent());
  SmallVector<Instruction *> Accesses;
  SmallPtrSet<const Value *, 4> Read, Written;
  bool LanesMeet = false;
  for (BasicBlock *BB : L.blocks()) {
    for (Instruction &I : *BB) {
      Operation Op = Ops.describe(I);
      if (Op.Ties != Scope::Thread && Op.Publishes != Publication::None)
        return {};
      LanesMeet |= Op.Ties != Scope::Thread;
      const Value *Address = getLoadStorePointerOperand(&I);
      if (!Address || getMemorySpace(Address, T) == MemorySpace::Private)
        continue;
      Accesses.push_back(&I);
      for (const Value *Object : getObjects(Address))
        (isa<LoadInst>(I) ? Read : Written).insert(Object);
    }
  }
  erase_if(Accesses, [&](const Instruction *I) {
    return !LanesMeet ||
           none_of(getObjects(getLoadStorePointerOperand(I)),
                   [&](const Value *Object) {
                     return Read.contains(Object) && Written.contains(Object);
                   });
  });
  return Accesses;
}
