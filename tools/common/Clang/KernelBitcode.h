//===- KernelBitcode.h - Single kernels out of a file's code ----*- C++ -*-===//

#ifndef CONVERGENTUNROLL_TOOLS_COMMON_CLANG_KERNELBITCODE_H
#define CONVERGENTUNROLL_TOOLS_COMMON_CLANG_KERNELBITCODE_H

#include "llvm/IR/Module.h"
#include "llvm/Support/Error.h"

namespace convergent_unroll::tools {

llvm::Expected<std::unique_ptr<llvm::Module>>
readModule(llvm::StringRef Path, llvm::LLVMContext &Context);

std::vector<const llvm::Function *> getKernels(const llvm::Module &M);

/// How a kernel meets the rest of its program.
struct KernelInterface {
  /// The variables that it reaches and that the host or another kernel may set.
  std::vector<std::string> Variables;
  /// The parameters that are longer for nvcc, by a field that is never read.
  std::vector<uint64_t> PaddedParameters;
  /// Why it cannot stand in for nvcc's kernel, if so.
  std::string Obstacle;
};
KernelInterface getInterface(const llvm::Function &Kernel);

/// Writes a module with only \p Kernels, which are of one module, and what they
/// use.
llvm::Error writeKernels(llvm::ArrayRef<const llvm::Function *> Kernels,
                         llvm::StringRef Path);

} // namespace convergent_unroll::tools

#endif
