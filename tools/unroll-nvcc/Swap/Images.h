//===- Images.h - The device code among nvcc's steps ------------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_UNROLL_NVCC_SWAP_IMAGES_H
#define CONVERGENTUNROLL_UNROLL_NVCC_SWAP_IMAGES_H

#include "common/Nvcc/NvccSteps.h"

namespace convergent_unroll::launcher {

/// Machine code that nvcc has assembled.
struct Cubin {
  std::string Path;
  std::string Arch;
  /// Those of ptxas, but for the architecture and the files.
  tools::Arguments Flags;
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
};

std::vector<DeviceCode> findDeviceCode(const tools::NvccSteps &Nvcc);

/// Runs again those of nvcc's steps that come after the device code is made.
llvm::Error repeatLaterSteps(const tools::NvccSteps &Nvcc);

} // namespace convergent_unroll::launcher

#endif
