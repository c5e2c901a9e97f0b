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

/// The flags of \p Command, which starts with a compiler and runs in
/// \p Directory on \p File, in clang's terms and with response files expanded.
llvm::Expected<Arguments> getClangFlags(llvm::ArrayRef<std::string> Command,
                                        llvm::StringRef Directory,
                                        llvm::StringRef File);

} // namespace convergent_unroll::tools

#endif
