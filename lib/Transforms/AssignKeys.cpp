//===- AssignKeys.cpp - Names loops at the start of the pipeline ----------===//

#include "ConvergentUnroll/Analysis/SourceNames.h"
#include "ConvergentUnroll/Target/Target.h"
#include "ConvergentUnroll/Plan/LoopKey.h"
#include "ConvergentUnroll/Transforms/Unroll/DynamicShared.h"
#include "ConvergentUnroll/Transforms/UnrollPasses.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"

using namespace llvm;
using namespace convergent_unroll;

/// A loop that nothing will ask about gets no key, and keeps its metadata.
static bool assignKeys(Function &F, const Settings &Options, StringSet<> &Keys,
                       FunctionAnalysisManager &FAM) {
  bool AllNeedOne = (Options.Automatic || Options.ListLoops) &&
                    Target::isDevice(*F.getParent());
  if (!AllNeedOne && !Options.namesLoops() && !hasRequests(F))
    return false;
  StringSet<> Overridden;
  for (const Override &O : Options.Overrides) {
    Overridden.insert(O.Name);
    AllNeedOne |= O.Line != 0;
  }
  bool Changed = false;
  for (auto &[L, Key] : computeLoopKeys(F, FAM.getResult<LoopAnalysis>(F))) {
    Keys.insert(Key);
    const MDNode *LoopID = L->getLoopID();
    if (!getLoopKey(LoopID).empty() || !isOurs(*L) ||
        !(AllNeedOne || readRequest(LoopID) || Overridden.contains(Key) ||
          Options.TunedLoops.contains(Key)))
      continue;
    setLoopKey(*L, Key);
    Changed = true;
  }
  return Changed;
}

static void reportChangedLoops(Module &M, const Settings &Options,
                               const StringSet<> &Keys) {
  SmallVector<StringRef> Tuned(Options.TunedLoops.keys());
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

PreservedAnalyses AssignKeysPass::run(Module &M, ModuleAnalysisManager &MAM) {
  if (Error Problem = Options->loadTuning(M))
    M.getContext().emitError("cannot use the tuning file " +
                             toString(std::move(Problem)));
  auto &FAM = MAM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  StringSet<> Keys;
  bool Changed = false;
  for (Function &F : M) {
    if (F.isDeclaration() || F.hasOptNone())
      continue;
    Changed |= assignKeys(F, *Options, Keys, FAM);
  }
  if (Changed)
    mergeDynamicSharedNames(M);
  reportChangedLoops(M, *Options, Keys);
  return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}

PreservedAnalyses ApplyTunedCapPass::run(Function &F,
                                         FunctionAnalysisManager &) const {
  unsigned Cap = Options->RegisterCaps.lookup(F.getName());
  return Cap && Target::create(F)->capRegisters(F, Cap)
             ? PreservedAnalyses::none()
             : PreservedAnalyses::all();
}
