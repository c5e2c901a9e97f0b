//===- Handover.h - Leaves a command to nvcc --------------------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_UNROLL_NVCC_HANDOVER_H
#define CONVERGENTUNROLL_UNROLL_NVCC_HANDOVER_H

#include "Options.h"
#include "common/Clang/Toolchain.h"
#include "common/Nvcc/NvccFlags.h"

namespace convergent_unroll::launcher {

/// The files of this installation that an object from clang depends on.
tools::Arguments getOwnFiles(const tools::Toolchain &Tools);

/// Runs nvcc and gives its exit status. Where there is nothing to do
/// afterwards, this process becomes nvcc.
class Handover {
public:
  Handover(const Options &O, const tools::Toolchain &Tools,
           const tools::NvccCommand &Command)
      : O(O), Tools(Tools), Command(Command) {}

  /// nvcc with \p Flags, which compile the CUDA files \p Sources.
  llvm::Expected<int> run(const tools::Arguments &Flags,
                          const tools::Arguments &Sources) const;
  /// Always returns, so that temporary files among \p Flags can be removed.
  int runAndWait(const tools::Arguments &Flags) const;
  /// Has ccache take this program for the compiler.
  llvm::Error runThroughCcache(const tools::Arguments &Flags) const;

private:
  tools::Arguments getNvccCommand(const tools::Arguments &Flags) const;
  llvm::Expected<int> compile(const tools::Arguments &Flags,
                              const tools::Arguments &Sources) const;
  llvm::Expected<int> listDependencies(tools::Arguments Flags) const;
  llvm::Expected<int> preprocessForCcache(const tools::Arguments &Flags) const;
  llvm::Error addTuningDependency(llvm::StringRef From,
                                  llvm::StringRef To) const;

  const Options &O;
  const tools::Toolchain &Tools;
  const tools::NvccCommand &Command;
};

} // namespace convergent_unroll::launcher

#endif
