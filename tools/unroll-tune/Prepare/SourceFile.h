//===- SourceFile.h - The slow work on a whole file -------------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_UNROLL_TUNE_PREPARE_SOURCEFILE_H
#define CONVERGENTUNROLL_UNROLL_TUNE_PREPARE_SOURCEFILE_H

#include "Measure/Workers.h"
#include "common/Clang/Toolchain.h"
#include "common/Ptx/PtxModule.h"
#include "llvm/ADT/DenseSet.h"
#include <mutex>

namespace convergent_unroll::tune {

/// Clang's parse of one file, and nvcc's PTX for it. Neither depends on which
/// kernels matter, so both can begin while the profile is taken. Each is done
/// once, by the first thread that asks, and the others wait for it.
class SourceFile {
public:
  SourceFile(const tools::Toolchain &Tools, tools::Job J,
             llvm::sys::TimePoint<> Now)
      : J(std::move(J)), Tools(Tools), Opened(Now) {}

  /// Gives the path of the bitcode.
  llvm::Expected<std::string> parse();
  llvm::Expected<const tools::PtxModule &> runNvcc();
  /// Whether it parses, and neither it nor a header has changed since this was
  /// made. A program may write its own sources.
  bool isUpToDate();

  const tools::Job J;

private:
  const tools::Toolchain &Tools;
  llvm::sys::TimePoint<> Opened;
  tools::Scratch Files;
  std::once_flag Parsing, Compiling;
  std::string Bitcode, HeaderList;
  std::optional<std::string> ParseProblem;
  std::optional<tools::PtxModule> NvccCode;
  std::string NvccProblem;
};

/// The files of one run. Their owner must abandon the work ahead before they
/// go.
class SourceFiles {
public:
  SourceFiles(const tools::Toolchain &Tools, Workers &Cores)
      : Tools(Tools), Cores(Cores) {}

  /// Has spare cores begin on \p Jobs.
  void anticipate(llvm::ArrayRef<tools::Job> Jobs);
  void anticipateNvcc(SourceFile &Source);
  /// The file that was begun for \p J if it is up to date, or else a new one.
  /// Any thread may call this.
  SourceFile &open(const tools::Job &J);

private:
  const tools::Toolchain &Tools;
  Workers &Cores;
  std::deque<SourceFile> Early, Late;
  llvm::DenseSet<const SourceFile *> QueuedForNvcc;
  std::mutex Mutex;
};

} // namespace convergent_unroll::tune

#endif
