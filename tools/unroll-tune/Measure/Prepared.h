//===- Prepared.h - A folder of candidates ----------------------*- C++ -*-===//
//
//   candidates.json   the kernels, their loops, and what each candidate chooses
//   ptx/              each distinct piece of code, named by its hash
//   measure, lib/     the program that measures, and what it loads
//
//===----------------------------------------------------------------------===//

#ifndef CONVERGENTUNROLL_UNROLL_TUNE_MEASURE_PREPARED_H
#define CONVERGENTUNROLL_UNROLL_TUNE_MEASURE_PREPARED_H

#include "ConvergentUnroll/Tuning/TuningFile.h"
#include "common/Clang/Records.h"
#include "common/Process/Files.h"
#include "common/Process/Process.h"
#include "llvm/Support/JSON.h"
#include <map>
#include <set>

namespace convergent_unroll::tune {

/// From a loop's key to a choice such as "8", "full" or "4:nobatch". A loop
/// that is not named is compiled as it is without tuning.
using Choices = std::map<std::string, std::string>;

struct TunableLoop {
  std::string Key;
  tools::Location Where;
  bool IsInnermost = false;
  bool LoadsGlobals = false;
  /// 0 unless constant.
  uint64_t Trips = 0;
  /// Of the file that it is in.
  std::string SourceHash = "";
};

/// An integer or a pointer that a kernel is given, whole or as a field.
struct Parameter {
  unsigned Index = 0;
  std::optional<unsigned> Offset;
  unsigned Bytes = 0;
  bool IsPointer = false;
  /// As the source has it.
  std::string Name;
};

/// All that decides a candidate's PTX.
struct Recipe {
  Choices Loops = {};
  /// See KernelOptions.h.
  std::set<std::string> Options = {};
  /// What its version assumes. Facts come from a profile, so a folder has none.
  LaunchFacts Facts = {};

  bool operator==(const Recipe &Other) const {
    return std::tie(Loops, Options, Facts) ==
           std::tie(Other.Loops, Other.Options, Other.Facts);
  }
  bool operator<(const Recipe &Other) const {
    return std::tie(Loops, Options, Facts) <
           std::tie(Other.Loops, Other.Options, Other.Facts);
  }
  Recipe withFacts(LaunchFacts New) const {
    return {Loops, Options, std::move(New)};
  }
};

/// One way to compile a kernel. Several may give the same code.
struct Candidate : Recipe {
  /// "stock", "default", a name given to --compare, or else empty.
  std::string Name = "";
  /// The PTX file's name. Empty until it is compiled, and for good if the code
  /// is too large to be worth trying.
  std::string Code = "";
  /// If that file has nvcc's code behind a version, the one with clang's part.
  std::string ClangsPart = "";
  /// 0 for no cap.
  unsigned MaxRegisters = 0;

  Candidate withCap(unsigned Cap) const {
    return {*this, "", Code, ClangsPart, Cap};
  }
};

struct PreparedKernel {
  std::string Symbol;
  std::string Arch;
  std::string Fingerprint;
  /// Each source file that compiles to this very kernel.
  std::vector<std::string> Files;
  std::string Clang;
  /// The ptxas that the compile flags name, if any, and its flags.
  std::string Ptxas;
  tools::Arguments PtxasFlags;

  /// Why the kernel has no candidates, if it has none.
  std::string Skipped;
  /// The __device__ and __constant__ variables that it can reach.
  std::vector<std::string> Variables;
  /// See KernelInterface.
  std::vector<uint64_t> PaddedParameters;
  bool LoadsPointers = false;
  bool Prints = false;
  /// The size of the floating-point numbers that it adds atomically; 0 if there
  /// are none, or if they are of several sizes.
  uint64_t AtomicBytes = 0;
  /// Whether it still calls a function once it is optimised.
  bool HasCalls = false;
  /// The PTX file with nvcc's code for it, under clang's names. Empty unless it
  /// is built with nvcc, and the launcher could swap it.
  std::string NvccCode;
  /// The registers that its launch bounds permit, below which a cap must be; 0
  /// without bounds.
  uint64_t BoundRegisters = 0;

  /// Only facts need these, so they are not written to a folder.
  bool IsBuiltWithNvcc = false;
  std::vector<Parameter> Parameters;

  /// The most promising come first, in both.
  std::vector<TunableLoop> Loops;
  /// Stock clang's code, the plugin's without tuning, and then the others.
  std::vector<Candidate> Candidates;

  const Candidate &getStock() const { return Candidates[0]; }
  const Candidate &getDefault() const { return Candidates[1]; }
  /// The entry of a tuning file that asks for \p Chosen.
  TunedKernel getEntry(const Recipe &Chosen) const;
};

struct Prepared {
  std::string Directory;
  /// Whether the candidates are builds to compare, and not choices to search.
  bool IsComparison = false;
  std::vector<PreparedKernel> Kernels;
  /// The directory that the kernels' relative paths start from.
  std::string Origin = tools::getAbsolutePath("", "");

  static llvm::Expected<Prepared> read(llvm::StringRef Directory);
  llvm::Error write() const;
  /// Takes \p K, or only its files if the same kernel is here already.
  void add(PreparedKernel K);

  /// Writes \p PTX into the folder, and gives the file's name.
  llvm::Expected<std::string> storeCode(llvm::StringRef PTX) const;

  std::string getPath(const llvm::Twine &Name) const {
    return (Directory + "/" + Name).str();
  }
  std::string getCodePath(llvm::StringRef Code) const {
    return getPath("ptx/" + Code);
  }
};

/// The choices that are worth trying on \p Loop, the likeliest first.
std::vector<std::string> getChoices(const TunableLoop &Loop);

/// Whether code for \p Arch runs on a card of the architecture \p Card.
bool runsOn(llvm::StringRef Arch, llvm::StringRef Card);

/// Empty if the file cannot be read.
std::string hashSourceFile(llvm::StringRef Path);

llvm::json::Object toObject(const Choices &Loops);
llvm::json::Value toJSON(const TunableLoop &Loop);

} // namespace convergent_unroll::tune

#endif
