//===- Toolchain.h - This build's clang and plugins -------------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_TOOLS_COMMON_CLANG_TOOLCHAIN_H
#define CONVERGENTUNROLL_TOOLS_COMMON_CLANG_TOOLCHAIN_H

#include "Job.h"

namespace convergent_unroll::tools {

/// The build tree, or the installed directory that is laid out like it.
std::string getHome(const char *Argv0 = nullptr);

/// The plugin that has clang read device code as nvcc does. Empty if this was
/// built without clang's headers.
std::string findDialectPlugin();

/// The clang that this program was built for, and this build's plugins.
struct Toolchain {
  std::string Home;
  std::string Clang;
  std::string Config;
  /// A pass plugin that saves the module before and after the optimiser.
  std::string Snapshot;

  static llvm::Expected<Toolchain> find(const char *Argv0);

  /// Stock clang on the device code of \p J. Add an action and an output: with
  /// -S it writes PTX, an AMDGPU object, or for other targets nothing.
  Arguments getDeviceCommand(const Job &J) const;

  /// The flags that load the plugins and give them \p Options.
  Arguments getPluginFlags(llvm::ArrayRef<std::string> Options) const;
};

} // namespace convergent_unroll::tools

#endif
