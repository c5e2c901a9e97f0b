//===- Duplicable.cpp - Whether a body can be copied at all ---------------===//

#include "ConvergentUnroll/Plan/Duplicable.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/Analysis/LoopIterator.h"
#include "llvm/IR/InlineAsm.h"

using namespace llvm;
using namespace convergent_unroll;

/// Reads all the asm as one text: a scope may open in one statement and close
/// in another.
static std::optional<std::string> findFixedAsmName(LoopBlocksRPO &Order) {
  std::string Text;
  for (const BasicBlock *BB : Order)
    for (const Instruction &I : *BB)
      if (const auto *Call = dyn_cast<CallBase>(&I);
          Call && Call->isInlineAsm())
        Text.append(
            cast<InlineAsm>(Call->getCalledOperand())->getAsmString()) += '\n';
  if (Text.empty())
    return std::nullopt;
  return Target::create(*(*Order.begin())->getParent())->findFixedAsmName(Text);
}

bool convergent_unroll::checkDuplicable(Loop &L, LoopInfo &LI, LoopPlan &Plan) {
  auto Refuse = [&](Unsafe Why) {
    Plan.refuse(Why);
    return false;
  };
  auto IsOutside = [&](const User *U) {
    return !L.contains(cast<Instruction>(U));
  };
  for (const BasicBlock *BB : L.blocks()) {
    if (BB->hasAddressTaken() ||
        isa<IndirectBrInst, CallBrInst>(BB->getTerminator()))
      return Refuse(Unsafe::IndirectBranch);
    for (const Instruction &I : *BB) {
      if (const auto *Call = dyn_cast<CallBase>(&I);
          Call && Call->cannotDuplicate())
        return Refuse(Unsafe::NoDuplicateCall);
      if (I.getType()->isTokenTy() && any_of(I.users(), IsOutside))
        return Refuse(Unsafe::TokenUsedAfter);
    }
  }
  if (!L.isLoopSimplifyForm() ||
      !isa<BranchInst>(L.getLoopLatch()->getTerminator()))
    return Refuse(Unsafe::UnusualEntryOrExit);
  LoopBlocksRPO Order(&L);
  Order.perform(&LI);
  if (containsIrreducibleCFG<const BasicBlock *>(Order, LI))
    return Refuse(Unsafe::Irreducible);
  if (std::optional<std::string> Name = findFixedAsmName(Order)) {
    Plan.AsmName = *Name;
    return Refuse(Unsafe::FixedAsmName);
  }
  return true;
}
