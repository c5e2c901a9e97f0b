//===- NvccCode.h - nvcc's code for a kernel --------------------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_UNROLL_TUNE_PREPARE_NVCCCODE_H
#define CONVERGENTUNROLL_UNROLL_TUNE_PREPARE_NVCCCODE_H

#include "Measure/Prepared.h"
#include "common/Ptx/PtxModule.h"

namespace convergent_unroll::tune {

/// The PTX of nvcc's counterpart of \p K in \p Whole, alone and with clang's
/// names for the kernel and its variables. Fails if there is no counterpart.
llvm::Expected<std::string> extractNvccCode(const tools::PtxModule &Whole,
                                            const PreparedKernel &K);

/// The PTX that the launcher would make of \p Version of \p K, with nvcc's code
/// for the launches that miss. Fails, with the reason, if it would refuse.
llvm::Expected<std::string> spliceVersion(const Prepared &Folder,
                                          const PreparedKernel &K,
                                          llvm::StringRef Version);

} // namespace convergent_unroll::tune

#endif
