//===- Protections.cpp - Keeps later passes from misusing copies ----------===//

#include "ConvergentUnroll/Transforms/Unroll/Protections.h"
#include "ConvergentUnroll/Analysis/Memory/MemoryObjects.h"
#include "ConvergentUnroll/Analysis/Threads/ArgumentUse.h"
#include "ConvergentUnroll/Analysis/Threads/CallSites.h"
#include "ConvergentUnroll/Analysis/Threads/LaneExchanges.h"
#include "ConvergentUnroll/Support/Markers.h"
#include "ConvergentUnroll/Support/Versions.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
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

static void protectFamily(const FunctionSet &Family, OperationInfo &Ops) {
  for (Function *Member : Family)
    revealHiddenInputs(*Member, Ops);
  protectExchanges(Family, Ops);
}

/// Both LLVM and ptxas would move or merge \p Access across a shuffle.
static void protectLaneExchange(Instruction &Access) {
  if (auto *Load = dyn_cast<LoadInst>(&Access))
    Load->setVolatile(true);
  else
    cast<StoreInst>(Access).setVolatile(true);
}

void convergent_unroll::markChanged(Function &F) {
  for (Function *Caller : findUsingFunctions(F))
    Caller->addFnAttr(marker::Changed);
}

void convergent_unroll::protectCopies(Loop &L, OperationInfo &Ops) {
  Function &F = *L.getHeader()->getParent();
  if (!Target::isDevice(*F.getParent()))
    return;
  for (Instruction *Access : findLaneExchanges(L, Ops))
    protectLaneExchange(*Access);

  if (F.hasFnAttribute(marker::Protected))
    return;
  // Once an inner loop is gone, LLVM can unroll the loop around it, or take
  // loads out of that. So this covers all the code that L may end up beside.
  protectFamily(findWithCallees(findUsingFunctions(F).getArrayRef()), Ops);
  F.addFnAttr(marker::Protected);
  markChanged(F);
}

void convergent_unroll::protectVersion(Function &F, OperationInfo &Ops) {
  if (F.hasFnAttribute(marker::Protected))
    return;
  // Its callers have their turn once it is inlined. Until then, every array
  // that they pass to it would seem to be written.
  protectFamily(findWithCallees(&F), Ops);
  if (getKernelOfVersion(F))
    F.addFnAttr(marker::Protected);
}

/// Whether \p Address, in \p F, may turn out to be in a private array once \p F
/// is inlined. A volatile access would keep that array out of registers.
static bool mayProvePrivate(const Value *Address, const Function &F,
                            OperationInfo &Ops,
                            SmallPtrSetImpl<const Value *> &Seen) {
  const Target &T = Ops.getTarget(F);
  return any_of(getObjects(Address), [&](const Value *Object) {
    MemorySpace Space = getMemorySpace(Object, T);
    if (Space != MemorySpace::Generic || T.isKernel())
      return Space == MemorySpace::Private;
    const auto *Arg = dyn_cast<Argument>(Object);
    if (!Arg)
      return true;
    return Seen.insert(Arg).second && any_of(F.users(), [&](const User *U) {
             const auto *Call = dyn_cast<CallBase>(U);
             return Call && Call->getCalledFunction() == &F &&
                    mayProvePrivate(Call->getArgOperand(Arg->getArgNo()),
                                    *Call->getFunction(), Ops, Seen);
           });
  });
}

/// LLVM gives a convergent loop no remainder, so it needs a divisor of the trip
/// count, or a small bound.
static bool mayBeUnrolledByLLVM(const Loop &L, ScalarEvolution &SE) {
  // Well above the default of -unroll-max-upperbound.
  constexpr unsigned SmallBound = 64;
  unsigned Bound = SE.getSmallConstantMaxTripCount(&L);
  SmallVector<BasicBlock *> Exiting;
  L.getExitingBlocks(Exiting);
  return (Bound && Bound <= SmallBound) || any_of(Exiting, [&](BasicBlock *BB) {
           return SE.getSmallConstantTripMultiple(&L, BB) > 1;
         });
}

void convergent_unroll::protectLoopOfVersion(Loop &L, ScalarEvolution &SE,
                                             OperationInfo &Ops) {
  SmallVector<Instruction *> Accesses = findLaneExchanges(L, Ops);
  if (Accesses.empty() || !mayBeUnrolledByLLVM(L, SE))
    return;
  for (Instruction *Access : Accesses)
    if (SmallPtrSet<const Value *, 4> Seen;
        !mayProvePrivate(getLoadStorePointerOperand(Access),
                         *Access->getFunction(), Ops, Seen))
      protectLaneExchange(*Access);
}
