//===- AnnotationPasses.h - From source markers to metadata -----*- C++ -*-===//

#ifndef CONVERGENTUNROLL_TRANSFORMS_IVDEP_ANNOTATIONPASSES_H
#define CONVERGENTUNROLL_TRANSFORMS_IVDEP_ANNOTATIONPASSES_H

#include "llvm/IR/PassManager.h"

namespace llvm {
class PassBuilder;
} // namespace llvm

namespace convergent_unroll {

/// Replaces the front end's markers with metadata. Expects clang's unoptimised
/// output.
struct LowerAnnotationsPass : llvm::PassInfoMixin<LowerAnnotationsPass> {
  static llvm::PreservedAnalyses run(llvm::Module &M,
                                     llvm::ModuleAnalysisManager &MAM);
  static bool isRequired() { return true; }
};

/// Restates the promises of unrolled loops as alias scopes, where no later pass
/// can misread those.
struct WriteScopesPass : llvm::PassInfoMixin<WriteScopesPass> {
  llvm::ModuleAnalysisManager &MAM;
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &FAM) const;
  static bool isRequired() { return true; }
};

/// Drops the ivdep promises that optimisation has broken, removes the brackets,
/// and on SPIR targets restates the other promises for FPGA tools.
struct FinishIvdepPass : llvm::PassInfoMixin<FinishIvdepPass> {
  llvm::ModuleAnalysisManager &MAM;
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &FAM) const;
  static bool isRequired() { return true; }
};

/// Adds these passes to the default pipelines and to the pipeline parser.
/// Running them twice changes nothing.
void registerAnnotationPasses(llvm::PassBuilder &PB);

} // namespace convergent_unroll

#endif
