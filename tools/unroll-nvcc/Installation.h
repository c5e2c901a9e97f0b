//===- Installation.h - What nvcc and its host compiler are -----*- C++ -*-===//

#ifndef CONVERGENTUNROLL_UNROLL_NVCC_INSTALLATION_H
#define CONVERGENTUNROLL_UNROLL_NVCC_INSTALLATION_H

#include "common/Nvcc/NvccFlags.h"
#include "llvm/Support/Error.h"

namespace convergent_unroll::launcher {

/// What clang must be told so that it uses what an nvcc would.
struct Installation {
  /// Empty if clang is left to find one.
  std::string Toolkit;
  /// nvcc's major version, or 0 if it does not say.
  unsigned Major = 0;
  /// For both passes: the toolkit, nvcc's version, and GCC's C++ library.
  tools::Arguments Flags;
};

/// Asks \p Nvcc about itself, and adds to \p Command the images that only it
/// knows: those of its default architecture, or of -arch=native or all.
llvm::Expected<Installation> findInstallation(llvm::StringRef Nvcc,
                                              tools::NvccCommand &Command);

} // namespace convergent_unroll::launcher

#endif
