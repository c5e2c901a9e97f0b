//===- KernelCompiler.h - Compiles a file in two halves ---------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_TOOLS_COMMON_CLANG_KERNELCOMPILER_H
#define CONVERGENTUNROLL_TOOLS_COMMON_CLANG_KERNELCOMPILER_H

#include "ConvergentUnroll/Tuning/TuningFile.h"
#include "Toolchain.h"

namespace convergent_unroll::tools {

/// Parsing takes most of a compile, so it is done once, to bitcode that no pass
/// has touched. Each kernel or candidate then takes the rest of that compile.
/// What the tuner measures and what the launcher ships both come from here.
class KernelCompiler {
public:
  KernelCompiler(const Toolchain &Tools, Job J)
      : Tools(Tools), J(std::move(J)) {}

  /// Writes the bitcode to \p Path. The error is clang's output.
  llvm::Error parse(const std::string &Path, bool WithPlugin) const;

  struct Request {
    std::string Bitcode;
    bool WithPlugin = true;
    /// Only their facts, options and loops' choices count. A register cap is
    /// added to the PTX afterwards.
    std::vector<TunedKernel> Choices = {};
    /// Whether the plugin asks ptxas about the kernels' largest blocks. Tuned
    /// code is held to the program's own kernel by those who assemble it.
    bool ChecksLaunches = false;
    /// For clang.
    Arguments Flags = {};
    std::optional<Limits> Limit = std::nullopt;
    /// Takes clang's remarks, unless it is null.
    llvm::raw_ostream *Remarks = nullptr;
  };
  /// Gives the PTX. Any thread may call this.
  llvm::Expected<std::string> finish(const Request &R) const;

  const Toolchain &Tools;
  Job J;
};

} // namespace convergent_unroll::tools

#endif
