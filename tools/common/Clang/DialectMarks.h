//===- DialectMarks.h - How the tools and NvccDialect.so talk ---*- C++ -*-===//

#ifndef CONVERGENTUNROLL_TOOLS_COMMON_CLANG_DIALECTMARKS_H
#define CONVERGENTUNROLL_TOOLS_COMMON_CLANG_DIALECTMARKS_H

#include "llvm/ADT/StringRef.h"

namespace convergent_unroll::tools {

/// A macro with this prefix holds what the host compiler defines the rest of
/// its name as.
inline constexpr llvm::StringLiteral HostMacroPrefix = "__nvcc_host_macro";

/// Annotates a kernel whose parameters nvcc may lay out differently.
inline constexpr llvm::StringLiteral UnsureLayoutMark = "nvcc.unsure-layout";
/// Annotates a kernel with the number of a parameter to which nvcc appends a
/// field that device code never reads.
inline constexpr llvm::StringLiteral PaddedParameterMark = "nvcc.padded=";

} // namespace convergent_unroll::tools

#endif
