//===- TuningFile.h - The choices that unroll-tune measured -----*- C++ -*-===//

#ifndef CONVERGENTUNROLL_TUNING_TUNINGFILE_H
#define CONVERGENTUNROLL_TUNING_TUNINGFILE_H

#include "ConvergentUnroll/Tuning/Choice.h"
#include "ConvergentUnroll/Tuning/Expectation.h"
#include "ConvergentUnroll/Tuning/SymbolNames.h"
#include "llvm/Support/Error.h"
#include <vector>

namespace convergent_unroll {

/// What all the launches of a kernel took in one run of the program.
struct Measurements {
  std::string Card;
  std::string Clang;
  std::string Ptxas;
  /// "warm" or "cold".
  std::string Cache;
  /// Each is 0 if it was not measured.
  double ChosenMicroseconds = 0;
  double DefaultMicroseconds = 0;
  double StockMicroseconds = 0;
  double ProgramMicroseconds = 0;
};

struct TunedLoop {
  std::string Key;
  /// Nothing if the loop is compiled as it is without tuning.
  std::optional<LoopChoice> Choice = std::nullopt;
  /// Where the loop stood when it was measured, and a hash of that file.
  std::string Source = "";
  uint64_t Line = 0;
  uint64_t Column = 0;
  std::string SourceHash = "";
  /// 0 unless constant.
  uint64_t Trips = 0;
};

struct TunedKernel {
  /// The symbol that clang gives the kernel.
  std::string Name;
  std::string Arch;
  /// The file that was compiled, from the tuning file's directory.
  std::string File;
  /// Of the kernel's source; see Fingerprint.h. Format 1 has none.
  std::string Fingerprint = "";
  /// A hash of the PTX that beat the program's own kernel and gave its result.
  /// Empty if none did.
  std::string Code = "";
  /// 0 for no cap.
  uint64_t MaxRegisters = 0;
  std::vector<TunedLoop> Loops = {};
  std::optional<Measurements> Measured = std::nullopt;
  /// If there are any, the kernel gets a version for the launches of which they
  /// hold. The loops' choices are for that version and the general code alike.
  LaunchFacts Facts = {};
  /// For the reader: the facts in the source's names, and the percentage of the
  /// launches that they held for.
  std::string Assumes = "";
  uint64_t CoveredPercent = 0;
  /// A hash of nvcc's PTX that a launch ran when it was timed missing the
  /// version. Empty if it ran clang's general code.
  std::string MissCode = "";
  /// Names for flags of the compiler, which only unroll-nvcc can give to one
  /// kernel.
  std::vector<std::string> Options = {};

  /// Whether the entry changes how the plugin compiles the kernel.
  bool hasChoices() const;
};

/// A choice of format 1 that none of the file's kernels lists.
struct UnlistedLoop {
  std::string Key;
  std::string Arch;
  std::string File;
  LoopChoice Choice;
};

/// The contents of `unroll-tuning.json`.
struct TuningFile {
  std::vector<TunedKernel> Kernels;
  std::vector<UnlistedLoop> Loops;
  /// Where the file was read from.
  std::string Directory;

  /// Reads either format. An error names the file, and the place in it.
  static llvm::Expected<TuningFile> read(llvm::StringRef Path);
  /// Writes format 2, sorted so that equal contents give equal bytes.
  void write(llvm::raw_ostream &OS) const;

  /// Takes the entries of \p Newer. Each replaces what was said of its kernel
  /// in the same file, or of the same code in any file.
  void merge(TuningFile Newer);

  /// The symbols that an entry for \p Name in \p File seems to be about, among
  /// those \p Present in the file \p Source. It says whom to warn that an entry
  /// is out of date, and never whether one applies.
  llvm::SmallVector<llvm::StringRef, 1>
  findSubjects(llvm::StringRef Name, llvm::StringRef File,
               llvm::StringRef Source, const SymbolIndex &Present) const;
};

/// Whether `sm_90` and `sm_90a`, say, run on the same cards.
bool isSameArch(llvm::StringRef A, llvm::StringRef B);

/// How many last components two paths share. Of entries without a fingerprint,
/// the one whose file shares most with the compiled file applies.
unsigned countSharedComponents(llvm::StringRef A, llvm::StringRef B);

} // namespace convergent_unroll

#endif
