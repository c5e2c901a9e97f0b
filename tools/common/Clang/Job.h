//===- Job.h - One file to compile for one architecture ---------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_TOOLS_COMMON_CLANG_JOB_H
#define CONVERGENTUNROLL_TOOLS_COMMON_CLANG_JOB_H

#include "common/Process/Files.h"
#include "common/Process/Process.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include <cstdint>
#include <string>
#include <tuple>
#include <vector>

namespace convergent_unroll::tools {

enum class Language : std::uint8_t { CUDA, HIP, OpenCL, IR, OpenMP };

inline constexpr llvm::StringLiteral DefaultNVIDIAArch = "sm_80";
inline constexpr llvm::StringLiteral DefaultAMDArch = "gfx90a";

struct Job {
  std::string File;
  /// What relative paths in Flags start from; empty for the current directory.
  std::string Directory;
  Language Source = Language::CUDA;
  /// Empty if the target has no architectures, or the IR names its own.
  std::string Arch;
  std::string Triple;
  /// For clang. They choose no action, output, architecture or plugin.
  Arguments Flags;
  /// The -convergent-unroll-* options, which stock clang does not know.
  Arguments PluginOptions;
  /// Whether the flags that the job came from load the plugin themselves.
  bool LoadsPlugin = false;
  Arguments PtxasFlags;
  /// The ptxas that the flags point to, if any.
  std::string Ptxas;
  /// If the file is built with nvcc, that command, without options files.
  Arguments Nvcc;

  bool operator==(const Job &Other) const {
    const auto GetFields = [](const Job &J) {
      return std::tie(J.File, J.Directory, J.Source, J.Arch, J.Triple, J.Flags,
                      J.PluginOptions, J.LoadsPlugin, J.PtxasFlags, J.Ptxas,
                      J.Nvcc);
    };
    return GetFields(*this) == GetFields(Other);
  }
  bool offloadsTo(llvm::StringRef Family) const {
    return Source == Language::OpenMP &&
           llvm::StringRef(Arch).starts_with(Family);
  }
  bool isNVPTX() const {
    return Source == Language::CUDA || offloadsTo("sm_") ||
           llvm::StringRef(Triple).starts_with("nvptx");
  }
  bool isAMDGPU() const {
    return Source == Language::HIP || offloadsTo("gfx") ||
           llvm::StringRef(Triple).starts_with("amdgcn");
  }
};

/// One job for each architecture that \p Flags name, or for a default one.
/// There are none if the file is host code.
std::vector<Job> createJobs(llvm::StringRef File, llvm::StringRef Directory,
                            llvm::ArrayRef<std::string> Flags);

} // namespace convergent_unroll::tools

#endif
