//===- TwoBodies.h - Our version beside nvcc's code -------------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_TOOLS_COMMON_SPLICE_TWOBODIES_H
#define CONVERGENTUNROLL_TOOLS_COMMON_SPLICE_TWOBODIES_H

#include "common/Ptx/PtxModule.h"
#include "llvm/ADT/ArrayRef.h"

namespace convergent_unroll::tools {

/// Where our code jumps when a launch fails its version's test.
inline constexpr llvm::StringLiteral MissLabel = "unroll_nvcc_miss";

/// One body that starts with \p Ours, and has \p Theirs at MissLabel.
/// \p Variables are the declarations that our code has outside its body.
std::string joinBodies(llvm::StringRef Ours, llvm::StringRef Theirs,
                       llvm::ArrayRef<std::string> Variables);

} // namespace convergent_unroll::tools

#endif
