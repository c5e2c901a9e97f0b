//===- Splice.h - Puts our kernels into nvcc's PTX --------------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_TOOLS_COMMON_SPLICE_SPLICE_H
#define CONVERGENTUNROLL_TOOLS_COMMON_SPLICE_SPLICE_H

#include "ConvergentUnroll/Tuning/SymbolNames.h"
#include "common/Clang/KernelBitcode.h"
#include "common/Ptx/PtxModule.h"

namespace convergent_unroll::tools {

/// All that it takes for one of our kernels to stand in for nvcc's.
struct Replacement {
  const PtxItem *Theirs;
  const PtxModule *From;
  const PtxItem *Ours;
  /// nvcc's variables, by the names that our code has for them.
  std::map<llvm::StringRef, const PtxItem *> Shared = {};
  /// What our kernel brings along: functions, constants and shared memory.
  std::vector<const PtxItem *> Private = {};
  /// 0 for no cap.
  unsigned MaxRegisters = 0;
  /// If ours is a version for some launches, nvcc's kernel and all that it
  /// uses, which stay for the others.
  std::vector<const PtxItem *> ForMisses = {};
};

/// The flags for clang with which a kernel's version jumps to nvcc's code, and
/// not to clang's general code, when a launch fails its test.
std::vector<std::string> getFlagsToSpliceVersion();

class Splicer {
public:
  explicit Splicer(const PtxModule &Nvcc);

  /// Fails, with the reason, unless it is certain that \p Ours of \p From can
  /// take the place of \p Theirs.
  llvm::Expected<Replacement> plan(const PtxItem &Theirs, const PtxModule &From,
                                   const PtxItem &Ours,
                                   const KernelInterface &Needs) const;

  /// The same for code that is measured, which must keep its own directives.
  /// With \p IsVersion, nvcc's code stays for the launches that miss.
  llvm::Expected<Replacement>
  planTuned(const PtxItem &Theirs, const PtxModule &From, const PtxItem &Ours,
            const KernelInterface &Needs, bool IsVersion) const;

  /// nvcc's PTX with \p Replacements made. Each kernel keeps nvcc's name,
  /// parameters and directives.
  std::string splice(llvm::ArrayRef<Replacement> Replacements) const;

private:
  llvm::Expected<const PtxItem *>
  findVariable(const PtxItem &Ours, const KernelInterface &Needs) const;

  const PtxModule &Nvcc;
  SymbolIndex Variables;
};

} // namespace convergent_unroll::tools

#endif
