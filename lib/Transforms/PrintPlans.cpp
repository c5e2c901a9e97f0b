//===- PrintPlans.cpp - Shows plans without carrying them out -------------===//

#include "ConvergentUnroll/Plan/Canonical.h"
#include "ConvergentUnroll/Plan/FunctionPlan.h"
#include "ConvergentUnroll/Transforms/UnrollPasses.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace convergent_unroll;

PreservedAnalyses PlanPrinterPass::run(Module &M, ModuleAnalysisManager &MAM) {
  auto &FAM = MAM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  ModuleContext Context = Setup.getContext(M);
  auto GetsPlan = [&](const Loop &L) { return getsPlan(L, Context); };
  SmallVector<Function *> Functions;
  for (Function &F : M)
    if (!F.isDeclaration() && !F.hasOptNone() &&
        canonicalizeLoops(F, GetsPlan, FAM))
      Functions.push_back(&F);

  std::vector<FunctionPlan> Plans = planFunctions(Functions, Context, {}, FAM);
  OperationInfo &Ops = Context.Ops;
  for (auto [F, Plan] : zip_equal(Functions, Plans)) {
    OS << "Plan for '" << F->getName() << "':\n";
    Plan.Preheaders.print(OS);
    // The planner's analyses describe the code with its hoists.
    FAM.invalidate(*F, PreservedAnalyses::allInSet<CFGAnalyses>());
    UnrollLimits Limits(Context, *F, FAM);
    for (const auto &[L, Remaining] : Plan.Loops) {
      LoopPlan Own = planCompleteUnrolling(*L, Remaining.Request, Limits, Ops)
                         .value_or(Remaining);
      OS << "  %" << L->getName() << ": " << getMessage(Own, PlanText(Own, Ops))
         << '\n';
      for (const LoadVerdict &Load : Own.Loads.Loads)
        OS << "    copy " << Load.Load.second << ", "
           << (Load.Batch ? "batch " + utostr(*Load.Batch) : "stays") << ':'
           << *Load.Load.first << '\n';
    }
    if (Plan.RegisterCap)
      OS << "  held to " << Plan.RegisterCap << " registers\n";
  }
  return PreservedAnalyses::none();
}
