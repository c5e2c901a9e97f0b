//===- ModuleAnalyses.h - A pass builder's module analyses ------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_SUPPORT_MODULEANALYSES_H
#define CONVERGENTUNROLL_SUPPORT_MODULEANALYSES_H

#include "llvm/Passes/PassBuilder.h"
#include <memory>

namespace convergent_unroll {

/// The module analysis manager of a pass builder. A host registers it after it
/// has loaded its plugins, and before it builds a pipeline.
class ModuleAnalyses {
public:
  explicit ModuleAnalyses(llvm::PassBuilder &PB) {
    PB.registerAnalysisRegistrationCallback(
        [Slot = Manager](llvm::ModuleAnalysisManager &MAM) { *Slot = &MAM; });
  }

  llvm::ModuleAnalysisManager &get() const { return **Manager; }

private:
  std::shared_ptr<llvm::ModuleAnalysisManager *> Manager =
      std::make_shared<llvm::ModuleAnalysisManager *>();
};

} // namespace convergent_unroll

#endif
