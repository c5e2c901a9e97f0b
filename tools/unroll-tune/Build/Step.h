//===- Step.h - A command that the build ran --------------------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_UNROLL_TUNE_BUILD_STEP_H
#define CONVERGENTUNROLL_UNROLL_TUNE_BUILD_STEP_H

#include "common/Process/Process.h"
#include "llvm/ADT/ArrayRef.h"
#include <map>

namespace convergent_unroll::tune {

/// A process that the build started.
struct Execution {
  std::string Executable;
  tools::Arguments Words;
  std::string Directory;
  /// The variables that differ from the tuner's own; nothing for one not set.
  std::map<std::string, std::optional<std::string>> Environment;
  /// The executable that started it, if that is known.
  std::string Parent;

  /// \p Command, with this process's environment.
  tools::Arguments inEnvironment(llvm::ArrayRef<std::string> Command) const;
};

/// A run of a compiler, a linker or an archiver. Its paths are absolute.
struct Step : Execution {
  enum class Tool : std::uint8_t { Nvcc, Clang, Archiver, Other };
  Tool Runs = Tool::Other;
  /// The files that it compiles as CUDA.
  tools::Arguments Sources;
  /// Each word as a path, those of response files too, and each library that
  /// `-l` names as a bare file name.
  tools::Arguments Mentions;
  tools::Arguments Outputs;
  /// Whether it links or archives, and does not only compile.
  bool Links = false;
  /// Whether it had a response file that has since been removed.
  bool HasLostInputs = false;
  bool HasSucceeded = false;

  /// Nothing if \p Process is another program, or makes no object or program.
  static std::optional<Step> recognise(const Execution &Process);

  bool reads(llvm::StringRef Path) const;
  /// Its words after the first, changed to write no file but its outputs, and
  /// those under their own names in \p Folder. Only for nvcc, and for clang
  /// with one output.
  tools::Arguments redirect(llvm::StringRef Folder) const;
};

} // namespace convergent_unroll::tune

#endif
