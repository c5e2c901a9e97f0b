//===- Protections.cpp - Keeps later passes from misusing copies ----------===//

#include "ConvergentUnroll/Transforms/Unroll/Protections.h"
#include "ConvergentUnroll/Analysis/Threads/ArgumentUse.h"
#include "ConvergentUnroll/Analysis/Threads/CallSites.h"
#include "ConvergentUnroll/Support/Markers.h"
#include "llvm/Analysis/LoopInfo.h"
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
  // Two loads can still be merged where nothing in between may write.
  Call->setMemoryEffects(MemoryEffects::readOnly() |
                         (Op.Access ? MemoryEffects::none()
                                    : MemoryEffects::inaccessibleMemOnly()));
  return true;
}

/// Does the same inside \p Callee, whose attributes were inferred from such asm
/// and would let its calls be merged.
static void revealHiddenInputsOfCallee(Function &Callee, OperationInfo &Ops) {
  FunctionSet Reached = findWithCallees(&Callee);
  bool Found = false;
  for (Function *F : Reached)
    for (Instruction &I : instructions(F))
      Found |= revealHiddenInputs(I, Ops);
  if (!Found)
    return;
  for (Function *F : Reached) {
    for (Function *Caller : findUsingFunctions(*F)) {
      Caller->removeFnAttr(Attribute::Memory);
      for (User *U : Caller->users())
        if (auto *Call = dyn_cast<CallBase>(U))
          Call->removeFnAttr(Attribute::Memory);
    }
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
/// affects such memory. The barrier need not be in the unrolled loop: once an
/// inner loop is gone, LICM can take its loads out of the loop around it. So
/// this covers all the code that \p Unrolled may end up beside.
static void protectExchanges(Function &Unrolled, OperationInfo &Ops) {
  FunctionSet Family =
      findWithCallees(findUsingFunctions(Unrolled).getArrayRef());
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
  SmallSetVector<Function *, 4> Callees;
  for (BasicBlock *BB : L.blocks()) {
    for (Instruction &I : *BB) {
      revealHiddenInputs(I, Ops);
      if (auto *Call = dyn_cast<CallBase>(&I))
        if (Function *Callee = Call->getCalledFunction();
            Callee && !Callee->isDeclaration())
          Callees.insert(Callee);
    }
  }
  for (Function *Callee : Callees)
    revealHiddenInputsOfCallee(*Callee, Ops);

  if (F.hasFnAttribute(marker::Protected))
    return;
  protectExchanges(F, Ops);
  F.addFnAttr(marker::Protected);
  markChanged(F);
}
