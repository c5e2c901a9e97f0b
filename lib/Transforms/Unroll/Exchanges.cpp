//===- Exchanges.cpp - Restrict pointers that threads share ---------------===//

#include "ConvergentUnroll/Transforms/Unroll/Exchanges.h"
#include "ConvergentUnroll/Analysis/Memory/MemoryObjects.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace convergent_unroll;

static void dropNoAlias(Argument &Innermost) {
  SmallSetVector<Argument *, 4> Reached;
  Reached.insert(&Innermost);
  for (size_t Index = 0; Index < Reached.size(); ++Index) {
    Argument &Arg = *Reached[Index];
    Arg.removeAttr(Attribute::NoAlias);
    for (User *U : Arg.getParent()->users()) {
      auto *Call = dyn_cast<CallBase>(U);
      if (!Call || Call->getCalledFunction() != Arg.getParent())
        continue;
      // The inliner would hand these on to the barriers.
      Call->removeParamAttr(Arg.getArgNo(), Attribute::NoAlias);
      Call->setMetadata(LLVMContext::MD_noalias, nullptr);
      for (const Value *Object :
           getObjects(Call->getArgOperand(Arg.getArgNo())))
        if (const auto *Outer = dyn_cast<Argument>(Object))
          Reached.insert(Call->getFunction()->getArg(Outer->getArgNo()));
    }
  }
}

void convergent_unroll::protectExchanges(const ExchangePlan &Plan) {
  for (Value *Barrier : Plan.Barriers)
    if (Barrier)
      cast<Instruction>(Barrier)->setMetadata(LLVMContext::MD_noalias, nullptr);
  for (Argument *Arg : Plan.Arguments)
    dropNoAlias(*Arg);
}
