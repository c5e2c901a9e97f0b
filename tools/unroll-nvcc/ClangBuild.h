//===- ClangBuild.h - Makes an object as nvcc would, with clang -*- C++ -*-===//

#ifndef CONVERGENTUNROLL_UNROLL_NVCC_CLANGBUILD_H
#define CONVERGENTUNROLL_UNROLL_NVCC_CLANGBUILD_H

#include "Installation.h"
#include "common/Clang/Toolchain.h"

namespace convergent_unroll::launcher {

/// Compiles one CUDA file. The products are temporary files that go with this.
class ClangBuild {
public:
  /// \p PluginFlags load the plugins, and say what they are to do.
  ClangBuild(const tools::NvccCommand &Command, const Installation &Nvcc,
             const tools::Toolchain &Tools, tools::Arguments PluginFlags)
      : Command(Command), Nvcc(Nvcc), Tools(Tools),
        PluginFlags(std::move(PluginFlags)) {}

  /// Stops at the first step that fails.
  bool run(llvm::StringRef Source);

  std::string Object;
  /// One for each pass, if the command asks for dependencies.
  std::vector<std::string> DependencyFiles;
  /// What all the steps printed.
  std::string Log;
  /// The last step that ran.
  tools::ProcessResult LastStep;

private:
  bool runStep(const tools::Arguments &Step);
  tools::Arguments getClangCommand(llvm::StringRef Source,
                                   llvm::StringRef Arch);
  bool assemble(const std::string &PTX, const std::string &Arch,
                const std::string &Cubin);
  bool compileDevice(llvm::StringRef Source, const std::string &Fatbin);
  bool compileHost(llvm::StringRef Source, const std::string &Fatbin);

  const tools::NvccCommand &Command;
  const Installation &Nvcc;
  const tools::Toolchain &Tools;
  const tools::Arguments PluginFlags;
  tools::Scratch Files;
};

} // namespace convergent_unroll::launcher

#endif
