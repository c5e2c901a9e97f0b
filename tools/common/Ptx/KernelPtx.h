//===- KernelPtx.h - One kernel's PTX ---------------------------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_TOOLS_COMMON_PTX_KERNELPTX_H
#define CONVERGENTUNROLL_TOOLS_COMMON_PTX_KERNELPTX_H

#include "PtxModule.h"
#include "llvm/ADT/ArrayRef.h"

namespace convergent_unroll::tools {

/// \p M with only \p Kernel, \p Others and what they use, and without comments.
std::string isolateKernel(const PtxModule &M, const PtxItem &Kernel,
                          llvm::ArrayRef<const PtxItem *> Others = {});

/// A hash of all that decides the machine code of \p Kernel, but for a register
/// cap, the constants that its source's fingerprint covers, and ptxas itself.
/// It does not depend on names, paths or lines.
std::string hashCode(const PtxModule &M, const PtxItem &Kernel,
                     llvm::ArrayRef<std::string> PtxasFlags);

/// \p Code with a multiply and an add in the place of each fused pair. ptxas
/// fuses others unless it has --fmad=false.
std::string unfuse(llvm::StringRef Code);

/// The directive that limits a kernel's registers. It goes before the body.
std::string getCapDirective(unsigned Registers);

} // namespace convergent_unroll::tools

#endif
