//===- NvccImages.h - The images that nvcc's flags ask for ------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_TOOLS_COMMON_NVCC_NVCCIMAGES_H
#define CONVERGENTUNROLL_TOOLS_COMMON_NVCC_NVCCIMAGES_H

#include "NvccCommand.h"
#include "NvccOptions.h"

namespace convergent_unroll::tools {

/// Sets the Images and the ArchGroup of \p Command from the -arch, -code and
/// -gencode among \p Flags. Returns the first of them that makes no sense, or
/// null.
const NvccArgument *readImages(llvm::ArrayRef<NvccArgument> Flags,
                               NvccCommand &Command);

} // namespace convergent_unroll::tools

#endif
