//===- Handover.h - Leaves a command to nvcc --------------------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_UNROLL_NVCC_HANDOVER_H
#define CONVERGENTUNROLL_UNROLL_NVCC_HANDOVER_H

#include "Options.h"
#include "common/Clang/Toolchain.h"
#include "common/Nvcc/NvccCommand.h"

namespace convergent_unroll::launcher {

/// Runs nvcc as it is, and tells make and ccache what else its objects depend
/// on. Each function that returns gives nvcc's exit status.
class Handover {
public:
  Handover(const Options &O, const tools::Toolchain &Tools,
           const tools::NvccCommand &Command)
      : O(O), Tools(Tools), Command(Command) {}

  /// This process becomes nvcc, or the cache in front of it.
  llvm::Error becomeNvcc(const tools::Arguments &Flags) const;
  /// This process becomes ccache, which takes the launcher for the compiler.
  llvm::Error becomeCcache(const tools::Arguments &Flags) const;

  /// Adds our files to the rules of \p Sources, if the command writes any.
  llvm::Expected<int> compile(const tools::Arguments &Flags,
                              const tools::Arguments &Sources) const;
  /// For -M and -MM.
  llvm::Expected<int> listDependencies(tools::Arguments Flags) const;
  /// For the -E by which ccache learns what an object is made from. \p Flags
  /// hold the contents of \p OptionsFiles.
  llvm::Expected<int>
  preprocessForCcache(const tools::Arguments &Flags,
                      const tools::Arguments &OptionsFiles) const;

private:
  tools::Arguments getOwnFiles() const;
  int runNvcc(const tools::Arguments &Flags) const;
  llvm::Error addDependencies(llvm::StringRef From, llvm::StringRef To) const;

  const Options &O;
  const tools::Toolchain &Tools;
  const tools::NvccCommand &Command;
};

} // namespace convergent_unroll::launcher

#endif
