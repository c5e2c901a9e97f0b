//===- Safety.h - Which launches can be undone ------------------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_UNROLL_TUNE_REPLAY_SAFETY_H
#define CONVERGENTUNROLL_UNROLL_TUNE_REPLAY_SAFETY_H

#include "ProgramState.h"

namespace convergent_unroll::tune {

bool isManaged(CUdeviceptr Address);
/// Whether \p Address, which must be valid, is pinned or ordinary host memory.
bool isHostMemory(CUdeviceptr Address);

/// Fails, with the reason, if \p Address is in memory that others may be
/// using, so that a replay must not write it.
llvm::Error checkRestorable(CUdeviceptr Address, const ProgramState &Program);

} // namespace convergent_unroll::tune

#endif
