//===- CompileCommand.h - Finds the compiler in a command -------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_TOOLS_COMMON_PROJECT_COMPILECOMMAND_H
#define CONVERGENTUNROLL_TOOLS_COMMON_PROJECT_COMPILECOMMAND_H

#include "common/Process/Process.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace convergent_unroll::tools {

/// The position of the compiler in \p Words, after any launchers such as
/// ccache or env. Nothing if this is no compile.
std::optional<size_t> findCompiler(llvm::ArrayRef<std::string> Words);

/// Both have their response files expanded.
struct CompileFlags {
  /// In clang's terms.
  Arguments Clang;
  /// The whole command if the compiler is nvcc, and otherwise empty.
  Arguments Nvcc = {};
};

/// The flags of \p Command, which starts with a compiler and runs in
/// \p Directory on \p File.
llvm::Expected<CompileFlags>
getCompileFlags(llvm::ArrayRef<std::string> Command, llvm::StringRef Directory,
                llvm::StringRef File);

} // namespace convergent_unroll::tools

#endif
