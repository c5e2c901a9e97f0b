//===- HostCompiler.h - nvcc's host compiler in clang's terms ---*- C++ -*-===//

#ifndef CONVERGENTUNROLL_TOOLS_COMMON_NVCC_HOSTCOMPILER_H
#define CONVERGENTUNROLL_TOOLS_COMMON_NVCC_HOSTCOMPILER_H

#include "NvccFlags.h"
#include "llvm/Support/Error.h"

namespace convergent_unroll::tools {

/// Adds to \p Command what the host compiler's \p Flags mean for clang.
void translateHostCompilerFlags(llvm::ArrayRef<std::string> Flags,
                                NvccCommand &Command);

/// Adds to \p Flags those that have clang use the host compiler's headers.
/// Left to itself, clang takes the C++ library of the newest GCC, which need
/// not be the one that the program is linked with.
llvm::Error addHostHeaderFlags(const NvccCommand &Command, Arguments &Flags);

} // namespace convergent_unroll::tools

#endif
