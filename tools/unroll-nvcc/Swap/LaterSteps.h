//===- LaterSteps.h - What nvcc does after the device code ------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_UNROLL_NVCC_SWAP_LATERSTEPS_H
#define CONVERGENTUNROLL_UNROLL_NVCC_SWAP_LATERSTEPS_H

#include "common/Nvcc/NvccSteps.h"

namespace convergent_unroll::launcher {

/// Runs again those of nvcc's steps that come after the device code is made.
llvm::Error repeatLaterSteps(const tools::NvccSteps &Nvcc);

} // namespace convergent_unroll::launcher

#endif
