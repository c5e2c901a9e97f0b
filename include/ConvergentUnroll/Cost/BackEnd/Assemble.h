//===- Assemble.h - Asks a back end about registers -------------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_COST_BACKEND_ASSEMBLE_H
#define CONVERGENTUNROLL_COST_BACKEND_ASSEMBLE_H

#include "ConvergentUnroll/Cost/BackEnd/Flags.h"
#include "llvm/ADT/StringMap.h"

namespace llvm {
class Module;
class TargetMachine;
} // namespace llvm

namespace convergent_unroll {

/// What a back end has made of a kernel.
struct KernelUsage {
  /// How many warps its registers let be resident, on an NVIDIA multiprocessor
  /// or an AMD SIMD.
  unsigned Warps = 0;
  unsigned SpillBytes = 0;
};

using KernelUsages = llvm::StringMap<KernelUsage>;

/// Generates code for \p M, which that changes, and for PTX runs ptxas. Gives
/// nothing if either fails.
std::optional<KernelUsages> assembleKernels(llvm::Module &M,
                                            llvm::TargetMachine &TM,
                                            const BackEndFlags &Flags);

} // namespace convergent_unroll

#endif
