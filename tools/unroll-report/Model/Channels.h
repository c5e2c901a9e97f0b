//===- Channels.h - Reads and writes of an FPGA's channels ------*- C++ -*-===//
//
// The front end makes each operation a call of a function without a body, which
// gets the channel's address:
//
//   %x = call float @_Z18read_channel_intelPU3AS2f(ptr addrspace(2) @samples)
//
// No table of operations lists these functions. To the transformations they are
// unknown calls, which nothing moves and which nothing moves across.
//
//===----------------------------------------------------------------------===//

#ifndef CONVERGENTUNROLL_UNROLL_REPORT_MODEL_CHANNELS_H
#define CONVERGENTUNROLL_UNROLL_REPORT_MODEL_CHANNELS_H

#include <optional>

namespace llvm {
class Instruction;
class Loop;
class Value;
} // namespace llvm

namespace convergent_unroll {

struct ChannelOperation {
  /// The address of the channel, which may be an element of an array of them.
  const llvm::Value *Channel;
  bool Writes;
  bool Blocks;
};

std::optional<ChannelOperation> getChannelOperation(const llvm::Instruction &I);

/// The most reads, or writes, of one channel on any path through the body of
/// \p L. A channel moves one value a cycle.
unsigned countBusiestChannel(const llvm::Loop &L);

} // namespace convergent_unroll

#endif
