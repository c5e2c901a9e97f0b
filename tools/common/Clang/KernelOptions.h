//===- KernelOptions.h - Options for single kernels -------------*- C++ -*-===//
//
// Each speeds up some kernels and slows down others, so none is a default. LLVM
// has them only for a whole compile, so they reach a kernel only where it is
// compiled alone: in the tuner and in the launcher.
//
//===----------------------------------------------------------------------===//

#ifndef CONVERGENTUNROLL_TOOLS_COMMON_CLANG_KERNELOPTIONS_H
#define CONVERGENTUNROLL_TOOLS_COMMON_CLANG_KERNELOPTIONS_H

#include "common/Process/Process.h"
#include "llvm/Support/Error.h"

namespace convergent_unroll::tools {

/// As a tuning file names them.
namespace option {
inline constexpr llvm::StringLiteral Automatic = "auto";
inline constexpr llvm::StringLiteral Inline = "inline";
inline constexpr llvm::StringLiteral NoSinking = "no-sinking";
inline constexpr llvm::StringLiteral NoVectors = "no-vectorize";
inline constexpr llvm::StringLiteral UnrollRemainder = "unroll-remainder";
} // namespace option

/// Clang's flags for the option \p Name. Fails if there is no such option.
llvm::Expected<Arguments> getFlagsOfOption(llvm::StringRef Name);

} // namespace convergent_unroll::tools

#endif
