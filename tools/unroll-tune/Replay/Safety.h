//===- Safety.h - Which launches can be undone ------------------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_UNROLL_TUNE_REPLAY_SAFETY_H
#define CONVERGENTUNROLL_UNROLL_TUNE_REPLAY_SAFETY_H

#include "ProgramState.h"

namespace convergent_unroll::tune {

/// Each parameter's offset and size.
using ParameterLayout = std::vector<std::pair<size_t, size_t>>;

ParameterLayout getParameterLayout(CUfunction Kernel);

/// The function that \p Handle of a launch stands for, loaded.
llvm::Expected<CUfunction> getFunction(CUfunction Handle);

/// The bytes of each parameter of \p L, whose function must be loaded.
std::vector<llvm::StringRef> getParameters(const Launch &L);

/// Every value among the parameters of \p L that could be an address.
std::vector<CUdeviceptr> getPossiblePointers(const Launch &L);

/// Fails, with the reason, if \p Address is in memory that restoring a
/// checkpoint would not put back or that others may be using.
llvm::Error checkRestorable(CUdeviceptr Address, const ProgramState &Program);

} // namespace convergent_unroll::tune

#endif
