//===- Splice.h - Puts our kernels into nvcc's PTX --------------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_UNROLL_NVCC_SWAP_SPLICE_H
#define CONVERGENTUNROLL_UNROLL_NVCC_SWAP_SPLICE_H

#include "ConvergentUnroll/Tuning/SymbolNames.h"
#include "common/Clang/KernelBitcode.h"
#include "common/Ptx/PtxModule.h"

namespace convergent_unroll::launcher {

/// All that it takes for one of our kernels to stand in for nvcc's.
struct Replacement {
  const tools::PtxItem *Theirs;
  const tools::PtxModule *From;
  const tools::PtxItem *Ours;
  /// nvcc's variables, by the names that our code has for them.
  std::map<llvm::StringRef, const tools::PtxItem *> Shared = {};
  /// What our kernel brings along: functions, constants and shared memory.
  std::vector<const tools::PtxItem *> Private = {};
  /// 0 for no cap.
  unsigned MaxRegisters = 0;
  /// If ours is a version for some launches, nvcc's kernel and all that it
  /// uses, which stay for the others.
  std::vector<const tools::PtxItem *> ForMisses = {};
  /// The registers with which the tuner timed such a launch.
  unsigned MissRegisters = 0;
};

class Splicer {
public:
  explicit Splicer(const tools::PtxModule &Nvcc);

  /// Fails, with the reason, unless it is certain that \p Ours of \p From can
  /// take the place of \p Theirs.
  llvm::Expected<Replacement> plan(const tools::PtxItem &Theirs,
                                   const tools::PtxModule &From,
                                   const tools::PtxItem &Ours,
                                   const tools::KernelInterface &Needs) const;

  /// nvcc's PTX with \p Replacements made. Each kernel keeps nvcc's name,
  /// parameters and directives.
  std::string splice(llvm::ArrayRef<Replacement> Replacements) const;

private:
  llvm::Expected<const tools::PtxItem *>
  findVariable(const tools::PtxItem &Ours,
               const tools::KernelInterface &Needs) const;

  const tools::PtxModule &Nvcc;
  SymbolIndex Variables;
};

} // namespace convergent_unroll::launcher

#endif
