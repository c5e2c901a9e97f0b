//===- PassSetup.h - What every pass is given -------------------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_PLAN_PASSSETUP_H
#define CONVERGENTUNROLL_PLAN_PASSSETUP_H

#include "ConvergentUnroll/Plan/Settings.h"
#include "llvm/IR/PassManager.h"

namespace convergent_unroll {

struct PassSetup {
  const Settings Options;
  /// Through this, function and loop passes get the module's analyses. LLVM's
  /// proxies give only cached results, which a pass that runs alone lacks.
  llvm::ModuleAnalysisManager &MAM;

  ModuleContext getContext(llvm::Module &M) const {
    return {Options, MAM.getResult<RequestAnalysis>(M),
            getOperationInfo(M, MAM)};
  }
};

} // namespace convergent_unroll

#endif
