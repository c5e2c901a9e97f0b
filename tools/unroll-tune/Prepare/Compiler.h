//===- Compiler.h - Compiles a file in two halves ---------------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_UNROLL_TUNE_PREPARE_COMPILER_H
#define CONVERGENTUNROLL_UNROLL_TUNE_PREPARE_COMPILER_H

#include "Measure/Prepared.h"
#include "common/Clang/Toolchain.h"

namespace convergent_unroll::tune {

/// Parsing takes most of a compile, so it is done once, to bitcode that no pass
/// has touched. Each candidate then takes the rest of the same compile.
class Compiler {
public:
  Compiler(const tools::Toolchain &Tools, tools::Job J)
      : Tools(Tools), J(std::move(J)) {}

  /// Writes the bitcode to \p Path. The error is clang's output.
  llvm::Error parse(const std::string &Path, bool WithPlugin) const;

  struct Request {
    std::string Bitcode;
    bool WithPlugin = true;
    Choices Loops = {};
    /// For clang.
    tools::Arguments Flags = {};
    std::optional<tools::Limits> Limit = std::nullopt;
  };
  /// Gives the PTX. Any thread may call this.
  llvm::Expected<std::string> finish(const Request &R) const;

  const tools::Toolchain &Tools;
  tools::Job J;
};

} // namespace convergent_unroll::tune

#endif
