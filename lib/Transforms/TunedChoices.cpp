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

bool convergent_unroll::applyTunedCap(Function &F, ModuleContext Context) {
  unsigned Cap = Context.Asked.Tuned.RegisterCaps.lookup(F.getName());
  return Cap &&
         Cap <= Context.Options.BackEnd.getUsersRegisterLimit().value_or(Cap) &&
         Context.Ops.getTarget(F).capRegisters(F, Cap);
}

PreservedAnalyses ApplyTunedCapPass::run(Function &F,
                                         FunctionAnalysisManager &) const {
  return applyTunedCap(F, Setup.getContext(*F.getParent()))
             ? PreservedAnalyses::none()
             : PreservedAnalyses::all();
}
