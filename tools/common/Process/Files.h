//===- Files.h - Reading, writing and temporary files -----------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_TOOLS_COMMON_PROCESS_FILES_H
#define CONVERGENTUNROLL_TOOLS_COMMON_PROCESS_FILES_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Chrono.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"
#include <string>
#include <vector>

namespace convergent_unroll::tools {

/// Temporary files that go when this does, or when the program is interrupted.
/// Each function ends the program if it cannot create what it is asked for.
class Scratch {
public:
  Scratch() = default;
  Scratch(const Scratch &) = delete;
  Scratch &operator=(const Scratch &) = delete;
  ~Scratch();

  /// Creates an empty file.
  std::string create(llvm::StringRef Extension);
  /// Creates a directory, which goes with all that is in it.
  std::string createDirectory();

private:
  std::vector<std::string> Paths;
};

llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>>
readFile(llvm::StringRef Path);

/// The contents of \p Buffer after any byte-order mark.
llvm::StringRef getText(const llvm::MemoryBuffer &Buffer);

/// Replaces the file at \p Path, or leaves it as it was if writing fails. "-"
/// is standard output. A link is followed, and a pipe or a device is written
/// through.
llvm::Error writeFile(llvm::StringRef Path,
                      llvm::function_ref<void(llvm::raw_ostream &)> Print);

/// \p Path, taken from \p Directory, as the shortest path from the current
/// directory that does not go up.
std::string resolvePath(llvm::StringRef Directory, llvm::StringRef Path);

std::string getAbsolutePath(llvm::StringRef Directory, llvm::StringRef Path);

/// Whether two paths are equal or lead to one file.
bool isSameFile(llvm::StringRef A, llvm::StringRef B);

/// A time that is after every change to a file so far, and not after any later
/// one. The file system's clock lags behind the system's.
llvm::sys::TimePoint<> getFileTimeNow();
/// Whether the regular file at \p Path was written or put there since \p Time,
/// whatever time of modification it was given.
bool hasChangedSince(const std::string &Path, llvm::sys::TimePoint<> Time);

} // namespace convergent_unroll::tools

#endif
