//===- TuningFile.h - The choices that unroll-tune measured -----*- C++ -*-===//

#ifndef CONVERGENTUNROLL_TUNING_TUNINGFILE_H
#define CONVERGENTUNROLL_TUNING_TUNINGFILE_H

#include "ConvergentUnroll/Tuning/Choice.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/JSON.h"

namespace convergent_unroll {

/// The contents of `unroll-tuning.json`.
struct TuningFile {
  static constexpr int64_t Format = 1;

  struct Entry {
    /// A loop's key, or a kernel's mangled name.
    std::string Name;
    std::string Arch;
    /// The source file that was compiled.
    std::string File;
    /// The entry's other fields, which the plugin does not read.
    llvm::json::Object Measured = {};
  };
  struct LoopEntry : Entry {
    LoopChoice Choice = {};
  };
  struct KernelEntry : Entry {
    /// 0 for no cap.
    unsigned MaxRegisters = 0;
  };

  std::vector<LoopEntry> Loops;
  std::vector<KernelEntry> Kernels;

  /// An error names the file, and the place in it.
  static llvm::Expected<TuningFile> read(llvm::StringRef Path);
  /// Sorts the entries, so that equal contents give equal bytes.
  void write(llvm::raw_ostream &OS) const;
};

/// Whether `sm_90` and `sm_90a`, say, run on the same cards.
bool isSameArch(llvm::StringRef A, llvm::StringRef B);

/// How many last components two paths share. An entry applies to a file with
/// which it shares one or more, and the entry that shares most wins.
unsigned countSharedComponents(llvm::StringRef A, llvm::StringRef B);

} // namespace convergent_unroll

#endif
