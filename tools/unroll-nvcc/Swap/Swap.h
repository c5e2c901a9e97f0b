//===- Swap.h - Swaps the kernels of one PTX file ---------------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_UNROLL_NVCC_SWAP_SWAP_H
#define CONVERGENTUNROLL_UNROLL_NVCC_SWAP_SWAP_H

#include "common/Clang/KernelCompiler.h"
#include "common/Nvcc/DeviceCode.h"
#include "common/Splice/Splice.h"
#include "llvm/ADT/SetVector.h"
#include <list>

namespace convergent_unroll::launcher {

/// What became of the kernels that were to be swapped.
struct Outcome {
  struct Kernel {
    std::string Symbol;
    std::string Arch;
    /// Why it is still nvcc's; empty if it was swapped.
    std::string Refusal;
    /// Whether tuning again would cure that.
    bool IsOutdated = false;
  };
  std::vector<Kernel> Kernels;
};

/// Replaces kernels in the files that nvcc has made for one DeviceCode.
class Swap {
public:
  /// Gives the compiler for the file and its architecture. It is asked only if
  /// there is something to compile.
  using CompilerSource =
      llvm::function_ref<llvm::Expected<tools::KernelCompiler>()>;

  /// Without \p Tuning, every kernel is swapped in every image.
  Swap(const tools::DeviceCode &Code, const tools::PtxModule &Nvcc,
       const TuningFile *Tuning, Outcome &Result);

  /// Says whether any of the files has changed.
  bool run(CompilerSource GetCompiler);

private:
  bool isMeasured(llvm::StringRef Arch) const;
  void findTunedKernels();
  llvm::Error compile(const tools::KernelCompiler &Clang);
  llvm::Error compileAll(const tools::KernelCompiler &Clang,
                         llvm::ArrayRef<const llvm::Function *> Kernels);
  llvm::Error compileTuned(const tools::KernelCompiler &Clang,
                           const llvm::Function &Kernel);
  llvm::Expected<const tools::PtxModule *>
  finish(const tools::KernelCompiler &Clang,
         llvm::ArrayRef<const llvm::Function *> Kernels,
         std::vector<TunedKernel> Choices, tools::Arguments Flags = {});
  llvm::Expected<bool> assemble(tools::Job J, const tools::Cubin &Image,
                                std::string &Text);
  bool install(const tools::Job &J);
  const tools::PtxItem &getCounterpart(const llvm::Function &Kernel) const;
  void record(const tools::PtxItem &Kernel, llvm::StringRef Arch,
              const llvm::Twine &Refusal, bool IsOutdated = false);

  const tools::DeviceCode &Code;
  const tools::PtxModule &Nvcc;
  const TuningFile *Tuning;
  Outcome &Result;

  SymbolIndex NvccKernels;
  /// nvcc's kernels that are to be swapped, and have not been dealt with.
  llvm::SetVector<const tools::PtxItem *> Wanted;
  /// Those that an entry of the tuning file seems to be about.
  llvm::SetVector<const tools::PtxItem *> Subjects;
  std::optional<tools::Splicer> Joiner;
  std::list<tools::PtxModule> Modules;
  std::vector<tools::Replacement> Replacements;
  tools::Scratch Files;
};

} // namespace convergent_unroll::launcher

#endif
