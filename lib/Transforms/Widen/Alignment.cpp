//===- Alignment.cpp - Lets the back end join accesses --------------------===//

#include "ConvergentUnroll/Transforms/Widen/Alignment.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Operator.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace convergent_unroll;

static Align findAlignment(Value &Address, ScalarEvolution &SE) {
  const SCEV *Whole = SE.getSCEV(&Address);
  const auto *Base = dyn_cast<SCEVUnknown>(SE.getPointerBase(Whole));
  if (!Base)
    return {};
  // An address keeps its low bits from one address space to another.
  const DataLayout &Layout = SE.getDataLayout();
  Value *Object = Base->getValue();
  Align OfBase = isa<AddrSpaceCastOperator>(Object)
                     ? findAlignment(*cast<User>(Object)->getOperand(0), SE)
                     : std::min(getKnownAlignment(Object, Layout), Widest);
  return Align(
      uint64_t(1) << std::min<unsigned>(
          SE.getMinTrailingZeros(SE.removePointerBase(Whole)), Log2(OfBase)));
}

void convergent_unroll::alignAccesses(Function &F,
                                      FunctionAnalysisManager &FAM) {
  for (Instruction &I : F.getEntryBlock())
    if (auto *Array = dyn_cast<AllocaInst>(&I))
      Array->setAlignment(std::max(Array->getAlign(), Widest));
  FAM.invalidate(F, PreservedAnalyses::allInSet<CFGAnalyses>());

  // LLVM's own inference goes by known bits, which it loses in most loops.
  auto &SE = FAM.getResult<ScalarEvolutionAnalysis>(F);
  for (Instruction &I : instructions(F)) {
    Value *Address = getLoadStorePointerOperand(&I);
    if (!Address)
      continue;
    Align Known = findAlignment(*Address, SE);
    if (auto *Load = dyn_cast<LoadInst>(&I))
      Load->setAlignment(std::max(Load->getAlign(), Known));
    else if (auto *Store = dyn_cast<StoreInst>(&I))
      Store->setAlignment(std::max(Store->getAlign(), Known));
  }
}
