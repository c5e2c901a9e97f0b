//===- HostCompiler.h - nvcc's host compiler in clang's terms ---*- C++ -*-===//

#ifndef CONVERGENTUNROLL_TOOLS_COMMON_NVCC_HOSTCOMPILER_H
#define CONVERGENTUNROLL_TOOLS_COMMON_NVCC_HOSTCOMPILER_H

#include "common/Process/Process.h"
#include "llvm/Support/Error.h"

namespace convergent_unroll::tools {

/// What becomes of the flags that nvcc passes to the host compiler.
struct HostCompilerFlags {
  Arguments ForClang;
  /// They reach device code only through the macros that they define.
  Arguments ForMacros;
  Arguments Untranslatable;
};
HostCompilerFlags sortHostCompilerFlags(llvm::ArrayRef<std::string> Flags);

/// The flags that have clang use the host compiler's headers and macros. Left
/// to itself, clang takes the C++ library of the newest GCC, which need not be
/// the one that the program is linked with. \p Ccbin may be empty.
llvm::Expected<Arguments> askHostCompiler(llvm::StringRef Ccbin,
                                          const Arguments &HostFlags);

} // namespace convergent_unroll::tools

#endif
