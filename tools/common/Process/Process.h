//===- Process.h - Child processes ------------------------------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_TOOLS_COMMON_PROCESS_PROCESS_H
#define CONVERGENTUNROLL_TOOLS_COMMON_PROCESS_PROCESS_H

#include "llvm/ADT/StringRef.h"
#include <chrono>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace convergent_unroll::tools {

using Arguments = std::vector<std::string>;

struct Limits {
  std::chrono::milliseconds Time;
  /// 0 for no limit.
  unsigned Megabytes;
};

struct ProcessResult {
  bool Succeeded = false;
  bool TimedOut = false;
  /// As a shell gives it: 127 if it did not start, 128 + N after signal N.
  int ExitCode = 127;
  /// Standard output and standard error.
  std::string Log;
};

/// Runs \p Command in \p Directory, or here if that is empty. No shell is
/// involved. A time-out or an interrupt stops the child's own children too, and
/// what they leave in TMPDIR is removed. Any thread may call this.
ProcessResult runProcess(const Arguments &Command,
                         std::optional<Limits> Limit = std::nullopt,
                         llvm::StringRef Directory = "");

/// The same with this program's own standard streams. The Log then only says
/// why the child did not start, or which signal ended it.
ProcessResult runProcessUncaptured(const Arguments &Command);

/// The line of a compiler's \p Log that best says what went wrong.
llvm::StringRef getFirstError(llvm::StringRef Log);

/// This process's environment as `NAME=VALUE`, with \p Values set.
Arguments
getEnvironmentWith(const std::map<llvm::StringRef, std::string> &Values);

} // namespace convergent_unroll::tools

#endif
