//===- Project.h - The device code of a user's project ----------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_TOOLS_COMMON_PROJECT_PROJECT_H
#define CONVERGENTUNROLL_TOOLS_COMMON_PROJECT_PROJECT_H

#include "common/Clang/Job.h"

namespace convergent_unroll::tools {

/// The jobs for a file that the user names, with clang's \p Flags. CUDA is
/// compiled as unroll-nvcc compiles it, unless the flags load the plugin, which
/// shows that the user builds with clang.
std::vector<Job> createJobsForNamedFile(llvm::StringRef File,
                                        llvm::ArrayRef<std::string> Flags);

/// The jobs for the device code in \p Path, a compile_commands.json or its
/// directory, or only for \p Files if there are any.
llvm::Expected<std::vector<Job>>
readCompilationDatabase(llvm::StringRef Path, llvm::ArrayRef<std::string> Files,
                        llvm::ArrayRef<std::string> ExtraFlags);

} // namespace convergent_unroll::tools

#endif
