//===- SourceNames.h - IR in the words of its source ------------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_ANALYSIS_SOURCENAMES_H
#define CONVERGENTUNROLL_ANALYSIS_SOURCENAMES_H

#include "ConvergentUnroll/Analysis/Threads/OperationInfo.h"
#include "llvm/IR/DiagnosticInfo.h"

namespace convergent_unroll {

inline constexpr const char *PassName = "convergent-unroll";

/// Gives a warning that belongs to no loop.
void warn(const llvm::Function &F, llvm::StringRef Name,
          const llvm::Twine &Message);

/// The name of \p F without its parameters or template arguments.
std::string getSourceName(const llvm::Function &F);

/// Names an operation or a thread-dependent value, with its location.
llvm::DiagnosticInfoOptimizationBase::Argument
describeObstacle(const llvm::Value &V, OperationInfo &Ops);

} // namespace convergent_unroll

#endif
