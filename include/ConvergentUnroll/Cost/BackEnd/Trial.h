//===- Trial.h - Compiles a copy of a module --------------------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_COST_BACKEND_TRIAL_H
#define CONVERGENTUNROLL_COST_BACKEND_TRIAL_H

#include "ConvergentUnroll/Cost/BackEnd/Assemble.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PassManager.h"

namespace convergent_unroll {

/// A module as it was at some point, from which trials can start.
class ModuleCopy {
public:
  explicit ModuleCopy(const llvm::Module &M);
  llvm::MemoryBufferRef getBuffer() const { return {Bitcode, "trial"}; }

private:
  std::string Bitcode;
};

/// Where in LLVM's default pipeline a trial starts, and what it adds.
struct TrialSteps {
  /// Set if the copy has been inlined and simplified. It runs next, and gives
  /// the kernels to compile.
  std::function<llvm::StringSet<>(llvm::Module &,
                                  llvm::ModuleAnalysisManager &)>
      Late = nullptr;
  /// The kernels to compile otherwise.
  llvm::StringSet<> Kernels = {};
  /// Adds the passes that end the pipeline.
  std::function<void(llvm::ModulePassManager &, llvm::ModuleAnalysisManager &)>
      AddLast = nullptr;
};

/// Whether \p F says what it is compiled for, in a form that a back end takes.
bool isReadyForBackEnd(const llvm::Function &F);

/// Optimises and compiles \p Copy in a context of its own, so that none of its
/// remarks or errors reach the user. Gives nothing if the back end fails.
std::optional<KernelUsages> runTrial(const ModuleCopy &Copy, TrialSteps Steps,
                                     unsigned OptLevel,
                                     const BackEndFlags &Flags);

} // namespace convergent_unroll

#endif
