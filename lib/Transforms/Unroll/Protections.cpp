//===- Protections.cpp - Keeps later passes from misusing copies ----------===//

#include "ConvergentUnroll/Transforms/Unroll/Protections.h"
#include "ConvergentUnroll/Analysis/Threads/ArgumentUse.h"
#include "ConvergentUnroll/Analysis/Threads/CallSites.h"
#include "ConvergentUnroll/Analysis/Threads/LaneExchanges.h"
#include "ConvergentUnroll/Support/Markers.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace convergent_unroll;

/// LLVM takes asm without `volatile` or a clobber for a function of its
/// operands, and would run it once for all the copies. Clang's own `__ldcg` is
/// such asm. Gives whether \p I is one that depends on more.
static bool revealHiddenInputs(Instruction &I, OperationInfo &Ops) {
  auto *Call = dyn_cast<CallBase>(&I);
  if (!Call || !Call->isInlineAsm() || !Call->onlyReadsMemory() ||
      Ops.isSpeculatable(I))
    return false;
  Operation Op = Ops.describe(I);
  if (Op.Result == Sameness::SameOperands)
    return false;
  // The back end goes by `volatile`, and the optimiser by the call's
  // attributes.
  const auto &Asm = *cast<InlineAsm>(Call->getCalledOperand());
  Call->setCalledOperand(InlineAsm::get(
      Asm.getFunctionType(), Asm.getAsmString(), Asm.getConstraintString(),
      /*hasSideEffects=*/true, Asm.isAlignStack(), Asm.getDialect()));
  // Two loads can still be merged where nothing in between may write.
  Call->setMemoryEffects(MemoryEffects::readOnly() |
                         (Op.Access ? MemoryEffects::none()
                                    : MemoryEffects::inaccessibleMemOnly()));
  return true;
}

/// The attributes of the functions around such asm were inferred from it, and
/// would let their calls be merged.
static void revealHiddenInputs(Function &F, OperationInfo &Ops) {
  bool Found = false;
  for (Instruction &I : instructions(F))
    Found |= revealHiddenInputs(I, Ops);
  if (!Found)
    return;
  for (Function *Caller : findUsingFunctions(F)) {
    Caller->removeFnAttr(Attribute::Memory);
    for (User *U : Caller->users())
      if (auto *Call = dyn_cast<CallBase>(U))
        Call->removeFnAttr(Attribute::Memory);
  }
}

static void dropNoAlias(Argument &Arg) {
  Arg.removeAttr(Attribute::NoAlias);
  for (User *U : Arg.getParent()->users())
    if (auto *Call = dyn_cast<CallBase>(U);
        Call && Call->getCalledFunction() == Arg.getParent())
      Call->removeParamAttr(Arg.getArgNo(), Attribute::NoAlias);
}

/// To LLVM, `__restrict__` rules out other threads' accesses too, so no barrier
/// affects such memory.
static void protectExchanges(const FunctionSet &Family, OperationInfo &Ops) {
  bool HasBarrier = false;
  for (Function *F : Family) {
    for (Instruction &I : instructions(F)) {
      if (!isa<CallBase, FenceInst>(I) ||
          Ops.describe(I).Publishes == Publication::None)
        continue;
      HasBarrier = true;
      // This is what is left of an inlined function's `__restrict__`.
      I.setMetadata(LLVMContext::MD_noalias, nullptr);
    }
  }
  if (!HasBarrier)
    return;
  for (Function *F : Family)
    for (Argument &Arg : F->args())
      if (Arg.hasNoAliasAttr())
        if (ArgumentUse Use(Arg, Ops); Use.IsRead && Use.IsWritten)
          dropNoAlias(Arg);
}

void convergent_unroll::markChanged(Function &F) {
  for (Function *Caller : findUsingFunctions(F))
    Caller->addFnAttr(marker::Changed);
}

void convergent_unroll::protectCopies(Loop &L, OperationInfo &Ops) {
  Function &F = *L.getHeader()->getParent();
  if (!Target::isDevice(*F.getParent()))
    return;
  // Both LLVM and ptxas would move or merge these across the shuffle.
  for (Instruction *Access : findLaneExchanges(L, Ops)) {
    if (auto *Load = dyn_cast<LoadInst>(Access))
      Load->setVolatile(true);
    else
      cast<StoreInst>(Access)->setVolatile(true);
  }

  if (F.hasFnAttribute(marker::Protected))
    return;
  // Once an inner loop is gone, LLVM can unroll the loop around it, or take
  // loads out of that. So this covers all the code that L may end up beside.
  FunctionSet Family = findWithCallees(findUsingFunctions(F).getArrayRef());
  for (Function *Member : Family)
    revealHiddenInputs(*Member, Ops);
  protectExchanges(Family, Ops);
  F.addFnAttr(marker::Protected);
  markChanged(F);
}
