//===- TunedChoices.cpp - What a tuning file does to a module -------------===//

#include "ConvergentUnroll/Transforms/TunedChoices.h"
#include "ConvergentUnroll/Plan/LoopKey.h"
#include "ConvergentUnroll/Transforms/UnrollPasses.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"

using namespace llvm;
using namespace convergent_unroll;

void convergent_unroll::reportChangedLoops(Module &M,
                                           const TunedChoices &Choices,
                                           const StringSet<> &Keys) {
  SmallVector<StringRef> Tuned(Choices.Loops.keys());
  sort(Tuned);
  for (StringRef Key : Tuned) {
    const Function *F = M.getFunction(getFunctionOfKey(Key));
    if (F && !F->isDeclaration() && !Keys.contains(Key))
      OptimizationRemarkEmitter(F, nullptr)
          .emit(
              OptimizationRemark(PassName, "StaleTuning", F)
              << "a loop of '" << getSourceName(*F)
              << "' has changed since it was tuned, and gets its default (run "
                 "unroll-tune again)"
              << ore::setExtraArgs() << ore::NV("Key", Key));
  }
}

PreservedAnalyses ApplyTunedCapPass::run(Function &F,
                                         FunctionAnalysisManager &) const {
  unsigned Cap = Setup.getContext(*F.getParent())
                     .Asked.Tuned.RegisterCaps.lookup(F.getName());
  return Cap && Target::create(F)->capRegisters(F, Cap)
             ? PreservedAnalyses::none()
             : PreservedAnalyses::all();
}
