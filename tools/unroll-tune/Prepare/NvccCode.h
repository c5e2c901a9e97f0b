//===- NvccCode.h - nvcc's code for a kernel --------------------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_UNROLL_TUNE_PREPARE_NVCCCODE_H
#define CONVERGENTUNROLL_UNROLL_TUNE_PREPARE_NVCCCODE_H

#include "Measure/Prepared.h"
#include "common/Ptx/PtxModule.h"

namespace convergent_unroll::tune {

/// Takes nvcc's code for \p K out of \p Whole, and sets K.NvccCode. Fails, with
/// the reason, if the launcher could not swap the kernel.
llvm::Error storeNvccCode(const Prepared &Folder, PreparedKernel &K,
                          const tools::PtxModule &Whole);

/// The PTX that the launcher would make of \p Version of \p K, with nvcc's code
/// for the launches that miss. Fails, with the reason, if it would refuse.
llvm::Expected<std::string> spliceVersion(const Prepared &Folder,
                                          const PreparedKernel &K,
                                          llvm::StringRef Version);

} // namespace convergent_unroll::tune

#endif
