//===- Inspector.h - Runs the analyses on a kernel's IR ---------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_UNROLL_REPORT_INSPECTOR_H
#define CONVERGENTUNROLL_UNROLL_REPORT_INSPECTOR_H

#include "unroll-report/Advice/Advice.h"
#include "unroll-report/Compile/Loops.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Target/TargetMachine.h"

namespace convergent_unroll::report {

/// Finds the accesses, recurrences and bank conflicts of optimised kernels.
class Inspector {
public:
  Inspector(llvm::Module &M, const Locator &Places, const SourceLoops &Source);

  /// Adds to \p K, whose loops, model and block are known. Changes \p F.
  void inspect(llvm::Function &F, const Target &T, Kernel &K);
  /// What the back end would make of the accesses of \p Kernel and its
  /// callees. Changes them.
  WideAccesses countWideAccesses(llvm::Function &Kernel);

private:
  void run(llvm::Function &F, llvm::StringRef Names);
  void addWideAccesses(llvm::Function &F, WideAccesses &Count);
  void addRecurrences(llvm::Function &F, const Target &T, Kernel &K);
  void addChannels(llvm::Function &F, Kernel &K);
  void addAccesses(llvm::Function &F, const Target &T, Kernel &K);

  const Locator &Places;
  const SourceLoops &Source;
  std::unique_ptr<llvm::TargetMachine> Machine;
  llvm::PassBuilder Builder;
  llvm::LoopAnalysisManager LAM;
  llvm::FunctionAnalysisManager FAM;
  llvm::CGSCCAnalysisManager CGAM;
  llvm::ModuleAnalysisManager MAM;
};

} // namespace convergent_unroll::report

#endif
