//===- KeepLaunches.h - No kernel loses a launch ----------------*- C++ -*-===//
//
// More registers mean fewer resident threads. A kernel that the plugin changes
// must still launch with the largest block that stock clang's code allows, and
// one that waits for other blocks must keep all its resident blocks, or it
// hangs.
//
// No estimate decides that. The rest of the compilation is tried out on a copy,
// and the back end says what each kernel takes. One that does not fit steps
// back: it gets a register cap, then loses its versions, then what else is
// optional, and at last stays rolled.
//
//===----------------------------------------------------------------------===//

#ifndef CONVERGENTUNROLL_TRANSFORMS_KEEPLAUNCHES_H
#define CONVERGENTUNROLL_TRANSFORMS_KEEPLAUNCHES_H

#include "ConvergentUnroll/Cost/BackEnd/Trial.h"
#include "ConvergentUnroll/Cost/Restraints.h"
#include "ConvergentUnroll/Plan/Settings.h"

namespace convergent_unroll {

/// The module as it was when this was first asked for.
struct StockAnalysis : llvm::AnalysisInfoMixin<StockAnalysis> {
  struct Result : ModuleCopy {
    using ModuleCopy::ModuleCopy;
    static bool invalidate(llvm::Module &, const llvm::PreservedAnalyses &,
                           llvm::ModuleAnalysisManager::Invalidator &) {
      return false;
    }
  };
  static llvm::AnalysisKey Key;
  static Result run(llvm::Module &M, llvm::ModuleAnalysisManager &) {
    return Result(M);
  }
};

/// What the unrolling of \p Functions must give up. \p Stock is the module
/// before the plugin touched it, or null if that is \p M.
Restraints findRestraints(llvm::Module &M,
                          llvm::ArrayRef<llvm::Function *> Functions,
                          ModuleContext Context, const ModuleCopy *Stock,
                          llvm::FunctionAnalysisManager &FAM);

} // namespace convergent_unroll

#endif
