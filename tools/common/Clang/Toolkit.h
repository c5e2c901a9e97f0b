//===- Toolkit.h - Finds the parts of a CUDA toolkit ------------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_TOOLS_COMMON_CLANG_TOOLKIT_H
#define CONVERGENTUNROLL_TOOLS_COMMON_CLANG_TOOLKIT_H

#include "llvm/ADT/StringRef.h"
#include <string>

namespace convergent_unroll::tools {

/// Whether clang can take \p Directory as its --cuda-path.
bool isToolkit(llvm::StringRef Directory);

/// The CUDA toolkit that holds the program \p Nvcc, which may be on PATH. Empty
/// if there is none, as for a wrapper script.
std::string findToolkitOf(llvm::StringRef Nvcc, llvm::StringRef Directory = "");

/// The program \p Name of \p Toolkit, which may be empty; or else the one on
/// PATH; or else where NVIDIA installs it, whether or not it is there.
std::string findToolkitProgram(llvm::StringRef Name, llvm::StringRef Toolkit);

/// CUDA 13 moved CUB, Thrust and libcu++ to where only nvcc looks for them.
/// This flag has clang look there too.
std::string getLibraryIncludeFlag(llvm::StringRef Toolkit);

} // namespace convergent_unroll::tools

#endif
