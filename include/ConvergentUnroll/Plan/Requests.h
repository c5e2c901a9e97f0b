//===- Requests.h - What is asked of a module's loops -----------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_PLAN_REQUESTS_H
#define CONVERGENTUNROLL_PLAN_REQUESTS_H

#include "ConvergentUnroll/Plan/Overrides.h"
#include "ConvergentUnroll/Plan/TunedChoices.h"
#include "llvm/IR/PassManager.h"

namespace convergent_unroll {

/// Puts pragmas, overrides and the tuning file together.
struct Requests {
  OverrideTable Overrides;
  TunedChoices Tuned;

  /// Whether a loop can get a request without having a pragma.
  bool namesLoops() const {
    return !Overrides.empty() || !Tuned.Loops.empty() ||
           !Tuned.ByKernel.empty();
  }

  /// The request of \p L, if the loop is the plugin's business. \p Ordinal is 0
  /// while the function's loops are not yet final.
  std::optional<UnrollRequest> get(const llvm::Loop &L, unsigned Ordinal = 0);

  /// The counts up to \p Limit that \p L may get. Which of the overrides for a
  /// function reach it is not known until inlining is done.
  llvm::SmallVector<unsigned, 1> getPossibleCounts(const llvm::Loop &L,
                                                   uint64_t Limit);

  /// No pass changes what was asked.
  static bool invalidate(llvm::Module &, const llvm::PreservedAnalyses &,
                         llvm::ModuleAnalysisManager::Invalidator &) {
    return false;
  }
};

/// Reads the tuning file, and reports an error if it cannot.
struct RequestAnalysis : llvm::AnalysisInfoMixin<RequestAnalysis> {
  using Result = Requests;
  static llvm::AnalysisKey Key;

  std::vector<Override> Overrides;
  std::string TuningPath;

  Result run(llvm::Module &M, llvm::ModuleAnalysisManager &) const;
};

} // namespace convergent_unroll

#endif
