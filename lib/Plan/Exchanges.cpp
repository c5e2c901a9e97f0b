//===- Exchanges.cpp - Restrict pointers that threads share ---------------===//

#include "ConvergentUnroll/Plan/Exchanges.h"
#include "ConvergentUnroll/Analysis/Memory/MemoryObjects.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/LoopInfo.h"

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

/// Whether \p L uses the memory of \p Arg, and its function both reads and
/// writes it. The other half of an exchange can be in another loop.
static bool mayCarryExchange(const Argument &Arg, const Loop &L,
                             OperationInfo &Ops) {
  WrittenMemory Written(Ops.getTarget(*Arg.getParent()));
  bool IsRead = false, IsUsedInLoop = false;
  SmallSetVector<const Value *, 16> Derived;
  Derived.insert(&Arg);
  for (size_t Index = 0; Index < Derived.size(); ++Index) {
    for (const Use &U : Derived[Index]->uses()) {
      const auto &I = *cast<Instruction>(U.getUser());
      if (I.getType()->isPointerTy() && !isa<LoadInst>(I))
        Derived.insert(&I);
      if (!I.mayReadOrWriteMemory())
        continue;
      Operation Op = Ops.describe(I);
      Written.add(I, Op);
      IsRead |= readsThrough(U, Op);
      IsUsedInLoop |= L.contains(&I);
    }
  }
  return IsUsedInLoop && IsRead && Written.containsObjectOf(&Arg);
}

ExchangePlan convergent_unroll::planExchanges(const Loop &L,
                                              OperationInfo &Ops) {
  Function &F = *L.getHeader()->getParent();
  ExchangePlan Plan;
  if (!Target::isDevice(*F.getParent()))
    return Plan;
  for (BasicBlock *BB : L.blocks())
    for (Instruction &I : *BB)
      if (isa<CallBase, FenceInst>(I) &&
          Ops.describe(I).Publishes != Publication::None)
        Plan.Barriers.emplace_back(&I);
  if (Plan.Barriers.empty())
    return Plan;
  for (Argument &Arg : F.args())
    if (Arg.getType()->isPointerTy() && mayCarryExchange(Arg, L, Ops))
      Plan.Arguments.push_back(&Arg);
  return Plan;
}
