//===- Blocks.h - The block that a kernel's figures are for -----*- C++ -*-===//

#ifndef CONVERGENTUNROLL_UNROLL_REPORT_MODEL_BLOCKS_H
#define CONVERGENTUNROLL_UNROLL_REPORT_MODEL_BLOCKS_H

#include "Report.h"

namespace convergent_unroll::report {

/// \p Asked is the value of --block.
BlockChoice chooseBlock(const llvm::Function &Kernel, const Target &T,
                        std::optional<BlockShape> Asked);

/// Whether the block of \p I means anything: an FPGA's figures need no guess.
inline bool hasBlock(const Kernel &K, const Instance &I) {
  return K.Model || (K.Pipelined == Pipeline::WorkItems && !I.Block.isGuess());
}

bool hasSeveralBlocks(const Kernel &K);

/// As the JSON has it: "launch", "default".
llvm::StringRef getName(BlockSource Source);
/// "block of 32x8x1 as launched", "guessed block of 256x1x1".
std::string describeBlock(const BlockChoice &Block);

} // namespace convergent_unroll::report

#endif
