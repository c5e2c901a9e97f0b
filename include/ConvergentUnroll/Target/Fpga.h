//===- Fpga.h - Which modules may be for an FPGA ----------------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_TARGET_FPGA_H
#define CONVERGENTUNROLL_TARGET_FPGA_H

namespace llvm {
class Module;
} // namespace llvm

namespace convergent_unroll {

/// Whether \p M is in a form that FPGA compilers read: SPIR or SPIR-V.
bool mayTargetFpga(const llvm::Module &M);

} // namespace convergent_unroll

#endif
