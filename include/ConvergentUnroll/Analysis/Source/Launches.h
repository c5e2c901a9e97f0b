//===- Launches.h - The blocks that a kernel is launched with ---*- C++ -*-===//
//
// Device code does not show how its kernels are launched, but the front end
// parses the host code too. On request it leaves what it saw on each kernel:
//
//   define void @k() !convergent_unroll.launches !{i32 0, i32 32, i32 8, i32 1}
//
// The first number is Launches::TemplateThreads, and each three after it are a
// block. A block of zeros is a launch whose block is not constant.
//
//===----------------------------------------------------------------------===//

#ifndef CONVERGENTUNROLL_ANALYSIS_SOURCE_LAUNCHES_H
#define CONVERGENTUNROLL_ANALYSIS_SOURCE_LAUNCHES_H

#include "llvm/IR/Function.h"
#include <array>

namespace convergent_unroll {

/// The threads of a block along x, y and z.
using BlockShape = std::array<unsigned, 3>;

/// The clang plugin that records launches if it is given any argument.
inline constexpr llvm::StringLiteral LaunchesPluginName =
    "convergent-unroll-launches";

struct Launches {
  /// The blocks of the launches whose blocks are constant.
  std::vector<BlockShape> Blocks;
  /// Whether another launch's block is not constant, or the address is taken.
  bool HasOthers = false;
  /// The argument for a template parameter named like a block size, or zero.
  unsigned TemplateThreads = 0;
};

void writeLaunches(llvm::Function &Kernel, const Launches &Seen);
Launches readLaunches(const llvm::Function &Kernel);

inline unsigned countThreads(const BlockShape &Block) {
  return Block[0] * Block[1] * Block[2];
}

/// Whether a GPU could launch \p Block.
bool isLaunchable(const BlockShape &Block);

} // namespace convergent_unroll

#endif
