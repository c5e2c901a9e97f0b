//===- UnrollPasses.h - The passes, in pipeline order -----------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_TRANSFORMS_UNROLLPASSES_H
#define CONVERGENTUNROLL_TRANSFORMS_UNROLLPASSES_H

#include "ConvergentUnroll/Plan/PassSetup.h"
#include "ConvergentUnroll/Plan/Remarks.h"
#include "llvm/IR/PassManager.h"
#include "llvm/Transforms/Scalar/LoopPassManager.h"

namespace convergent_unroll {

/// Gives loops their keys. Expects the front end's unoptimised output.
struct AssignKeysPass : llvm::PassInfoMixin<AssignKeysPass> {
  PassSetup Setup;

  llvm::PreservedAnalyses run(llvm::Module &M,
                              llvm::ModuleAnalysisManager &MAM);
};

/// Gives a kernel the register cap of the tuning file. It comes last, since
/// unroll-tune measured the cap on code that was compiled without it.
struct ApplyTunedCapPass : llvm::PassInfoMixin<ApplyTunedCapPass> {
  PassSetup Setup;

  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &) const;
};

/// Keeps it provable that a count divides a trip count.
struct KeepMultiplesPass : llvm::PassInfoMixin<KeepMultiplesPass> {
  PassSetup Setup;

  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &FAM);
};

/// Runs just before LLVM's early unroller. Unrolls a loop completely if that
/// meets its request, and else hides the request until ConvergentUnrollPass.
struct EarlyUnrollPass : llvm::PassInfoMixin<EarlyUnrollPass> {
  PassSetup Setup;
  RemarkWriter Remarks = {};

  llvm::PreservedAnalyses run(llvm::Loop &L, llvm::LoopAnalysisManager &LAM,
                              llvm::LoopStandardAnalysisResults &AR,
                              llvm::LPMUpdater &Updater);
};

/// Gives an analysis remark for each loop that has a key.
struct ListLoopsPass : llvm::PassInfoMixin<ListLoopsPass> {
  PassSetup Setup;

  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &FAM);
};

/// Meets or refuses every request that is left.
struct ConvergentUnrollPass : llvm::PassInfoMixin<ConvergentUnrollPass> {
  PassSetup Setup;

  llvm::PreservedAnalyses run(llvm::Module &M,
                              llvm::ModuleAnalysisManager &MAM);
  /// For `opt -passes=sroa,convergent-unroll`, which is a function pipeline.
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &FAM);
};

/// Prints the plans of the loops that have a request or that the cost model
/// chooses, and changes nothing but their canonical forms.
struct PlanPrinterPass : llvm::PassInfoMixin<PlanPrinterPass> {
  PassSetup Setup;
  llvm::raw_ostream &OS;

  llvm::PreservedAnalyses run(llvm::Module &M,
                              llvm::ModuleAnalysisManager &MAM);
  static bool isRequired() { return true; }
};

/// Runs after LLVM's last unroller, and removes the plugin's loop markers.
struct FinishLoopsPass : llvm::PassInfoMixin<FinishLoopsPass> {
  /// Whether the back end comes next.
  bool PreparesCodeGen;

  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &FAM) const;
};

} // namespace convergent_unroll

#endif
