//===- DeviceCode.h - The device code among nvcc's steps --------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_TOOLS_COMMON_NVCC_DEVICECODE_H
#define CONVERGENTUNROLL_TOOLS_COMMON_NVCC_DEVICECODE_H

#include "NvccSteps.h"

namespace convergent_unroll::tools {

/// Machine code that nvcc has assembled.
struct Cubin {
  std::string Path;
  std::string Arch;
  /// Those of ptxas, but for the architecture and the files.
  Arguments Flags;
};

/// The PTX of one source file for one virtual architecture.
struct DeviceCode {
  std::string Source;
  std::string Path;
  /// As clang names it: "sm_90" for compute_90.
  std::string Arch;
  std::vector<Cubin> Cubins = {};
  /// Whether the PTX itself goes into the object, for later cards.
  bool IsEmbedded = false;

  /// Whether it is assembled for the architecture that it was compiled for.
  bool hasOwnCubin() const;
};

std::vector<DeviceCode> findDeviceCode(const NvccSteps &Nvcc);

} // namespace convergent_unroll::tools

#endif
