//===- NvccPtx.h - The PTX that nvcc makes of a file ------------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_TOOLS_COMMON_NVCC_NVCCPTX_H
#define CONVERGENTUNROLL_TOOLS_COMMON_NVCC_NVCCPTX_H

#include "common/Clang/Job.h"
#include "common/Ptx/PtxModule.h"

namespace convergent_unroll::tools {

/// Runs only those steps of the nvcc command of \p J that lead to its PTX, so
/// none of the build's files is written. Fails too if the launcher could swap
/// no kernel in that command.
llvm::Expected<PtxModule> compileWithNvcc(const Job &J);

} // namespace convergent_unroll::tools

#endif
