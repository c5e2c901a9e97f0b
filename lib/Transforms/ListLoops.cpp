//===- ListLoops.cpp - Tells tools which loops there are ------------------===//

#include "ConvergentUnroll/Analysis/Memory/PlainAccess.h"
#include "ConvergentUnroll/Plan/LoopKey.h"
#include "ConvergentUnroll/Transforms/UnrollPasses.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"

using namespace llvm;
using namespace convergent_unroll;
using ore::NV;

PreservedAnalyses ListLoopsPass::run(Function &F,
                                     FunctionAnalysisManager &FAM) {
  const auto &[Options, Asked, Ops] = Setup.getContext(*F.getParent());
  auto &SE = FAM.getResult<ScalarEvolutionAnalysis>(F);
  for (const Loop *L : FAM.getResult<LoopAnalysis>(F).getLoopsInPreorder()) {
    StringRef Key = getLoopKey(L->getLoopID());
    if (Key.empty())
      continue;
    unsigned Loads = 0;
    for (const BasicBlock *BB : L->blocks())
      for (const Instruction &I : *BB)
        Loads += isGlobalLoad(I, Ops.describe(I), Ops.getTarget(F));
    std::optional<UnrollRequest> Request = Asked.get(*L);
    OptimizationRemarkEmitter(&F, nullptr)
        .emit(OptimizationRemarkAnalysis(PassName, "Loop", L->getStartLoc(),
                                         L->getHeader())
              << "loop " << NV("Key", Key) << ore::setExtraArgs()
              << NV("Depth", L->getLoopDepth())
              << NV("Innermost", L->isInnermost()) << NV("GlobalLoads", Loads)
              << NV("Trips", SE.getSmallConstantTripCount(L))
              << NV("Requested", Request ? Request->str() : "none"));
  }
  return PreservedAnalyses::all();
}
