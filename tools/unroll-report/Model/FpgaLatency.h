//===- FpgaLatency.h - What the estimates assume of an FPGA -----*- C++ -*-===//

#ifndef CONVERGENTUNROLL_UNROLL_REPORT_MODEL_FPGALATENCY_H
#define CONVERGENTUNROLL_UNROLL_REPORT_MODEL_FPGALATENCY_H

#include "ConvergentUnroll/Target/Target.h"
#include "llvm/IR/Instruction.h"

namespace convergent_unroll {

/// The cycles of a read or a write of a channel that does not stall.
inline constexpr unsigned ChannelLatency = 1;

/// The cycles of an instruction that does not access memory.
unsigned getFpgaLatency(const llvm::Instruction &I);
/// The cycles of a load or a store.
unsigned getFpgaLatency(MemorySpace Space);

} // namespace convergent_unroll

#endif
