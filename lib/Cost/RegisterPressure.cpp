//===- RegisterPressure.cpp - Registers that a loop needs -----------------===//

#include "ConvergentUnroll/Cost/RegisterPressure.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

using namespace llvm;

unsigned convergent_unroll::getRegisterCount(const Value &V) {
  const auto *I = dyn_cast<Instruction>(&V);
  // Kernel arguments are read from constant memory, and conditions have
  // registers of their own.
  if (!I || !V.getType()->isSized() || V.getType()->isIntegerTy(1))
    return 0;
  return divideCeil(
      I->getDataLayout().getTypeStoreSize(V.getType()).getKnownMinValue(), 4);
}

/// Addresses that differ by a constant share a register, so count their parts.
static void addInvariant(const Value *V, SmallPtrSetImpl<const Value *> &Live) {
  if (!isa<GetElementPtrInst, AddrSpaceCastInst>(V)) {
    Live.insert(V);
    return;
  }
  for (const Value *Part : cast<Instruction>(V)->operands())
    addInvariant(Part, Live);
}

unsigned convergent_unroll::estimateCarriedRegisters(const Loop &L) {
  SmallPtrSet<const Value *, 32> Live;
  for (const PHINode &Phi : L.getHeader()->phis())
    Live.insert(&Phi);
  for (const BasicBlock *BB : L.blocks())
    for (const Instruction &I : *BB)
      if (!Live.contains(&I))
        for (const Value *Operand : I.operands())
          if (L.isLoopInvariant(Operand))
            addInvariant(Operand, Live);
  unsigned Total = 0;
  for (const Value *V : Live)
    Total += getRegisterCount(*V);
  return Total;
}
