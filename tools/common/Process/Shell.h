//===- Shell.h - The words of a line for a shell ----------------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_TOOLS_COMMON_PROCESS_SHELL_H
#define CONVERGENTUNROLL_TOOLS_COMMON_PROCESS_SHELL_H

#include "Process.h"

namespace convergent_unroll::tools {

/// The commands that `&&`, `;` and the like separate in a line for a shell, as
/// words, without their redirections. Nothing is expanded.
std::vector<Arguments> splitShellLine(llvm::StringRef Line);

/// A line in which a shell finds just \p Words.
std::string joinShellWords(const Arguments &Words);

} // namespace convergent_unroll::tools

#endif
