//===- ProtectVersions.cpp - Keeps LLVM from misusing facts ---------------===//

#include "ConvergentUnroll/Support/Versions.h"
#include "ConvergentUnroll/Transforms/Specialise/SpecialisePasses.h"
#include "ConvergentUnroll/Transforms/Unroll/Protections.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace convergent_unroll;

static bool mayBeInlined(const Instruction &I) {
  const auto *Call = dyn_cast<CallBase>(&I);
  const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  return Callee && getVersionNumber(*Callee);
}

PreservedAnalyses ProtectVersionsPass::run(Function &F,
                                           FunctionAnalysisManager &FAM) const {
  if (!getVersionNumber(F))
    return PreservedAnalyses::all();
  OperationInfo &Ops = Setup.getContext(*F.getParent()).Ops;
  // An array that is only read would lose `noalias` for being passed to a call.
  // If the call stays, the early unroller protects the function.
  if (none_of(instructions(F), mayBeInlined))
    protectVersion(F, Ops);
  for (Loop *L : FAM.getResult<LoopAnalysis>(F).getLoopsInPreorder())
    protectLoopOfVersion(*L, FAM.getResult<ScalarEvolutionAnalysis>(F), Ops);
  return PreservedAnalyses::allInSet<CFGAnalyses>();
}
