//===- Launch.h - Carries out one nvcc command ------------------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_UNROLL_NVCC_LAUNCH_H
#define CONVERGENTUNROLL_UNROLL_NVCC_LAUNCH_H

#include "Options.h"
#include "common/Clang/Toolchain.h"

namespace convergent_unroll::launcher {

/// Does what nvcc would with \p Flags, and returns the exit status.
llvm::Expected<int> launch(const Options &O, const tools::Toolchain &Tools,
                           const tools::Arguments &Flags);

} // namespace convergent_unroll::launcher

#endif
