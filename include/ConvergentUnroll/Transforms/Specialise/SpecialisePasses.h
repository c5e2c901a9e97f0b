//===- SpecialisePasses.h - Versions for launches ---------------*- C++ -*-===//
//
//   kernel(p, n) {           kernel(p, n) {
//     body             =>      if (p % 16 == 0 && n == 4096) body
//   }                          else body
//                            }
//
// Until the end of the pipeline a version is a kernel of its own. So its facts
// hold throughout a function, every other pass treats it like any kernel, and
// nothing that is done to it reaches the general code. Both refer to the same
// variables, and so share their shared memory.
//
//===----------------------------------------------------------------------===//

#ifndef CONVERGENTUNROLL_TRANSFORMS_SPECIALISE_SPECIALISEPASSES_H
#define CONVERGENTUNROLL_TRANSFORMS_SPECIALISE_SPECIALISEPASSES_H

#include "ConvergentUnroll/Plan/PassSetup.h"

namespace convergent_unroll {

/// Makes a version for each expectation. Expects the front end's unoptimised
/// output, with its keys.
struct CreateVersionsPass : llvm::PassInfoMixin<CreateVersionsPass> {
  PassSetup Setup;
  llvm::PreservedAnalyses run(llvm::Module &M,
                              llvm::ModuleAnalysisManager &) const;
};

/// Builds a version's facts into the code that has been inlined into it.
struct AssumeFactsPass : llvm::PassInfoMixin<AssumeFactsPass> {
  PassSetup Setup;
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &) const;
};

/// Takes back what LLVM could misuse once the facts let it unroll or remove a
/// version's loops. See Protections.h.
struct ProtectVersionsPass : llvm::PassInfoMixin<ProtectVersionsPass> {
  PassSetup Setup;
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &FAM) const;
};

/// Gives the accesses of each version the alignment that its facts imply, so
/// that the back end joins neighbouring ones.
struct AlignVersionsPass : llvm::PassInfoMixin<AlignVersionsPass> {
  static llvm::PreservedAnalyses run(llvm::Function &F,
                                     llvm::FunctionAnalysisManager &FAM);
};

/// Puts each version into its kernel, behind a test of its facts.
struct MergeVersionsPass : llvm::PassInfoMixin<MergeVersionsPass> {
  static llvm::PreservedAnalyses run(llvm::Module &M,
                                     llvm::ModuleAnalysisManager &MAM);
  static bool isRequired() { return true; }
};

/// The expectation that \p Version was made for.
Expectation getExpectation(const llvm::Function &Version);

} // namespace convergent_unroll

#endif
