//===- AssignKeys.cpp - Names loops at the start of the pipeline ----------===//

#include "ConvergentUnroll/Analysis/SourceNames.h"
#include "ConvergentUnroll/Plan/LoopKey.h"
#include "ConvergentUnroll/Target/Target.h"
#include "ConvergentUnroll/Transforms/KeepLaunches.h"
#include "ConvergentUnroll/Transforms/TunedChoices.h"
#include "ConvergentUnroll/Transforms/Unroll/DynamicShared.h"
#include "ConvergentUnroll/Transforms/UnrollPasses.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"

using namespace llvm;
using namespace convergent_unroll;

/// A loop that nothing will ask about gets no key, and keeps its metadata.
static bool assignKeys(Function &F, ModuleContext Context,
                       FunctionAnalysisManager &FAM) {
  const auto &[Options, Asked, Ops] = Context;
  bool AllNeedOne = (Options.Automatic || Options.ListLoops) &&
                    Target::isDevice(*F.getParent());
  if (!AllNeedOne && !Asked.namesLoops() && !hasRequests(F))
    return false;
  bool Changed = false;
  const LoopInfo &LI = FAM.getResult<LoopAnalysis>(F);
  for (auto &[L, Key] : computeLoopKeys(F, LI)) {
    MDNode *LoopID = findWrittenLoopID(*L, LI);
    if (!getLoopKey(LoopID).empty() || !isOurs(*L) ||
        !(AllNeedOne || readRequest(LoopID) || Asked.Overrides.mayName(Key) ||
          Asked.Tuned.Loops.contains(Key)))
      continue;
    setLoopKey(*L, LoopID, Key);
    Changed = true;
  }
  return Changed;
}

PreservedAnalyses AssignKeysPass::run(Module &M, ModuleAnalysisManager &MAM) {
  ModuleContext Context = Setup.getContext(M);
  auto &FAM = MAM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  // This is the last moment at which the module is as stock clang has it.
  if (Context.Options.ChecksLaunches && Target::isDevice(M) &&
      (Context.Options.Automatic || !Context.Options.Expectations.empty() ||
       !Context.Asked.Tuned.Expectations.empty() ||
       Context.Asked.namesLoops() || any_of(M, hasRequests)))
    MAM.getResult<StockAnalysis>(M);
  warnOfUnusedChoices(M, Context.Asked.Tuned);
  bool Changed = bindChoicesToKernels(M, Context.Asked.Tuned);
  for (Function &F : M) {
    if (F.isDeclaration() || F.hasOptNone())
      continue;
    Changed |= assignKeys(F, Context, FAM);
  }
  if (Changed)
    hideDynamicSharedNames(M);
  return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}
