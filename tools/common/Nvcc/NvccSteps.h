//===- NvccSteps.h - The steps that nvcc takes ------------------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_TOOLS_COMMON_NVCC_NVCCSTEPS_H
#define CONVERGENTUNROLL_TOOLS_COMMON_NVCC_NVCCSTEPS_H

#include "common/Process/Process.h"
#include "llvm/Support/Error.h"

namespace convergent_unroll::tools {

struct NvccStep {
  /// For a shell, as nvcc runs it.
  std::string Line;
  Arguments Words;

  bool runs(llvm::StringRef Program) const;
  bool preprocesses() const;
  /// The value of \p Flag; empty if it is not given.
  llvm::StringRef getValue(llvm::StringRef Flag) const;
};

/// What `nvcc --dryrun` prints.
struct NvccSteps {
  /// Each is NAME=VALUE.
  Arguments Environment;
  std::vector<NvccStep> Steps;
  /// Where they run; empty for the current directory.
  std::string Directory;

  /// Asks \p Nvcc what it would do with \p Flags. Nothing is compiled.
  static llvm::Expected<NvccSteps> list(const std::string &Nvcc,
                                        const Arguments &Flags,
                                        llvm::StringRef Directory = "");

  llvm::StringRef getVariable(llvm::StringRef Name) const;
  ProcessResult run(const NvccStep &Step) const;
};

} // namespace convergent_unroll::tools

#endif
