//===- Launch.h - A kernel's shape and arguments ----------------*- C++ -*-===//

#ifndef UNROLL_CHECK_LAUNCH_H
#define UNROLL_CHECK_LAUNCH_H

#include "Memory.h"
#include "llvm/Support/JSON.h"

namespace llvm {
class Function;
} // namespace llvm

namespace convergent_unroll::check {

using Shape = std::array<unsigned, 3>;

inline unsigned getVolume(const Shape &S) { return S[0] * S[1] * S[2]; }

/// A launch as the user wrote it.
struct Launch {
  std::string Kernel;
  std::string Block;
  std::string Grid;
  std::vector<std::string> Arguments;
  /// Whether the lanes of a warp may rely on running together.
  bool InLockstep = false;
};

bool fromJSON(const llvm::json::Value &Value, Launch &Result,
              llvm::json::Path Path);

/// Parses "X", "X,Y" or "X,Y,Z".
llvm::Expected<Shape> parseShape(llvm::StringRef Text, unsigned MaxVolume);

/// Gives each of the kernel's parameters its value, and allocates buffers.
llvm::Expected<std::vector<Scalar>>
bindArguments(const llvm::Function &Kernel,
              llvm::ArrayRef<std::string> Arguments, Memory &Mem);

} // namespace convergent_unroll::check

#endif
