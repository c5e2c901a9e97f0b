//===- ConvergentUnroll.cpp - Meets every unroll request ------------------===//

#include "ConvergentUnroll/Transforms/KeepLaunches.h"
#include "ConvergentUnroll/Transforms/Unroll/DynamicShared.h"
#include "ConvergentUnroll/Transforms/UnrollPasses.h"
#include "ConvergentUnroll/Transforms/Unroller.h"

using namespace llvm;
using namespace convergent_unroll;

static bool unroll(Module &M, ArrayRef<Function *> Functions,
                   const PassSetup &Setup, FunctionAnalysisManager &FAM) {
  ModuleContext Context = Setup.getContext(M);
  Restraints Held = findRestraints(
      M, Functions, Context, Setup.MAM.getCachedResult<StockAnalysis>(M), FAM);
  return unrollFunctions(Functions, Context, Held, FAM);
}

PreservedAnalyses ConvergentUnrollPass::run(Module &M,
                                            ModuleAnalysisManager &MAM) {
  auto &FAM = MAM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  // A link has not been through the start of the pipeline.
  if (any_of(M, hasRequests) && hideDynamicSharedNames(M))
    for (Function &F : M)
      FAM.invalidate(F, PreservedAnalyses::none());
  bool Changed = unroll(M, to_vector(make_pointer_range(M)), Setup, FAM);
  Setup.getContext(M).Asked.Overrides.warnOfUnused(M);
  if (!Changed)
    return PreservedAnalyses::all();
  auto Preserved = PreservedAnalyses::allInSet<AllAnalysesOn<Function>>();
  Preserved.preserve<FunctionAnalysisManagerModuleProxy>();
  return Preserved;
}

PreservedAnalyses ConvergentUnrollPass::run(Function &F,
                                            FunctionAnalysisManager &FAM) {
  Module &M = *F.getParent();
  bool Changed = unroll(M, &F, Setup, FAM);
  if (std::all_of(std::next(F.getIterator()), M.end(),
                  [](const Function &Later) { return Later.isDeclaration(); }))
    Setup.getContext(M).Asked.Overrides.warnOfUnused(M);
  return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}
