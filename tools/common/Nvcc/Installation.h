//===- Installation.h - What one nvcc adds to a command ---------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_TOOLS_COMMON_NVCC_INSTALLATION_H
#define CONVERGENTUNROLL_TOOLS_COMMON_NVCC_INSTALLATION_H

#include "NvccCommand.h"

namespace convergent_unroll::tools {

/// The clang flags that mean for device code what \p Command means to \p Nvcc,
/// as createJobs takes them. \p Nvcc is asked for its toolkit, its version, and
/// the architectures of its default and of -arch=native; it need not exist.
Arguments translateNvccCommand(const std::string &Nvcc, NvccCommand Command);

} // namespace convergent_unroll::tools

#endif
