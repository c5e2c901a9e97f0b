//===- Recording.h - What a build did, as Bear saw it -----------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_UNROLL_TUNE_BUILD_RECORDING_H
#define CONVERGENTUNROLL_UNROLL_TUNE_BUILD_RECORDING_H

#include "Step.h"
#include "llvm/Support/Chrono.h"
#include "llvm/Support/Error.h"

namespace convergent_unroll::tune {

struct Recording {
  /// The line for a shell that was run.
  std::string Command;
  /// As the file system counts time.
  llvm::sys::TimePoint<> Start;
  /// In the order in which they started.
  std::vector<Step> Steps;
  /// The runs of make, each with the number of steps that came before it.
  std::vector<std::pair<Execution, size_t>> Makes;
  bool UsesTuning = false;

  /// Runs \p Command under Bear. An interrupt stops the build, and removes the
  /// files that it was in the middle of writing.
  static llvm::Expected<Recording> watch(llvm::StringRef Command);

  /// Writes the CUDA compiles as a compile_commands.json.
  llvm::Error writeDatabase(llvm::StringRef Path) const;
};

} // namespace convergent_unroll::tune

#endif
