//===- Dialect.h - Has clang read device code as nvcc does ------*- C++ -*-===//
//
// A plugin for clang, which the tools load for code that was written for nvcc.
// It does what neither a flag nor nvcc_compat.h can.
//
//===----------------------------------------------------------------------===//

#ifndef CONVERGENTUNROLL_TOOLS_COMMON_NVCC_DIALECT_DIALECT_H
#define CONVERGENTUNROLL_TOOLS_COMMON_NVCC_DIALECT_DIALECT_H

#include "clang/AST/ASTConsumer.h"
#include "clang/Lex/PPCallbacks.h"
#include "llvm/IR/PassManager.h"

namespace convergent_unroll::tools {

/// Shows the user's files the macros that nvcc would, and clang's own headers
/// only those that they can bear.
std::unique_ptr<clang::PPCallbacks> createMacroSwitch(clang::Preprocessor &PP);

/// Keeps what the host can see of variables and kernels as nvcc has it.
std::unique_ptr<clang::ASTConsumer> createHostInterfaceKeeper();

/// Makes conversions from floating point to integers clamp, as nvcc's do.
struct ClampConversionsPass : llvm::PassInfoMixin<ClampConversionsPass> {
  static llvm::PreservedAnalyses run(llvm::Function &F,
                                     llvm::FunctionAnalysisManager &);
};

/// Aligns dynamic shared memory to 16 bytes, as nvcc does for a whole program.
/// Much code reads it through wider types than it was declared with.
struct AlignDynamicSharedPass : llvm::PassInfoMixin<AlignDynamicSharedPass> {
  static llvm::PreservedAnalyses run(llvm::Module &M,
                                     llvm::ModuleAnalysisManager &);
};

} // namespace convergent_unroll::tools

#endif
