//===- FinishLoops.cpp - Hands loops over to the back end -----------------===//

#include "ConvergentUnroll/Support/Markers.h"
#include "ConvergentUnroll/Target/Target.h"
#include "ConvergentUnroll/Transforms/Batching/ConditionalLoads.h"
#include "ConvergentUnroll/Transforms/Registers/HideCounters.h"
#include "ConvergentUnroll/Transforms/UnrollPasses.h"

using namespace llvm;
using namespace convergent_unroll;

PreservedAnalyses FinishLoopsPass::run(Function &F,
                                       FunctionAnalysisManager &FAM) const {
  bool Changed = revealZeros(F);
  F.removeFnAttr(marker::Changed);
  F.removeFnAttr(marker::Protected);
  if (hasMarkers(F)) {
    // FPGA tools and host back ends want to see the counters.
    if (std::unique_ptr<Target> T = Target::create(F);
        PreparesCodeGen && T->getRegisterBudget())
      for (Loop *L : FAM.getResult<LoopAnalysis>(F).getLoopsInPreorder())
        if (isMarkedUnrolled(*L))
          Changed |=
              hideCounters(*L, FAM.getResult<ScalarEvolutionAnalysis>(F), *T);
    removeMarkers(F);
  }
  return Changed ? PreservedAnalyses::allInSet<CFGAnalyses>()
                 : PreservedAnalyses::all();
}
