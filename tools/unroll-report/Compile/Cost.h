//===- Cost.h - Registers, spills, size and occupancy -----------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_UNROLL_REPORT_COMPILE_COST_H
#define CONVERGENTUNROLL_UNROLL_REPORT_COMPILE_COST_H

#include "Compile.h"

namespace convergent_unroll::report {

/// By the kernels' symbols.
using Costs = llvm::StringMap<Cost>;

/// Assembles the PTX at \p Path. The occupancy is left to addOccupancy.
llvm::Expected<Costs> measureNVPTX(const Job &J, llvm::StringRef Path);
/// From the back end's records, and the object at \p Path.
llvm::Expected<Costs> measureAMDGPU(const Job &J, llvm::StringRef Path,
                                    const Records &All);

/// Completes the costs of \p K, which has one instance, and finds the cures for
/// a loss.
void addOccupancy(Kernel &K, const Target &T);

/// The overrides for the loops of \p K that the plugin changes.
std::string getFlagsThatKeepLoopsRolled(const Kernel &K);

/// The nvcc of the toolkit that \p J uses, if there is one.
std::optional<std::string> findNvcc(const Job &J);
/// Compiles \p J with \p Nvcc, for the registers of \p Kernels.
llvm::Error addNvccRegisters(const Job &J, const Toolchain &Tools,
                             llvm::StringRef Nvcc,
                             llvm::MutableArrayRef<Kernel> Kernels);

} // namespace convergent_unroll::report

#endif
