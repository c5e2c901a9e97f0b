//===- Builtins.h - The intrinsics and built-ins that can run ---*- C++ -*-===//

#ifndef UNROLL_CHECK_BUILTINS_H
#define UNROLL_CHECK_BUILTINS_H

#include "Meaning.h"

namespace convergent_unroll::check {

std::optional<Builtin> findBuiltin(const llvm::CallBase &Call);
/// The coordinate in one of SPIR-V's `__spirv_BuiltIn` variables.
std::optional<Action> findBuiltinVariable(llvm::StringRef Name);
unsigned getWarpSize(const llvm::Function &Kernel);

} // namespace convergent_unroll::check

#endif
