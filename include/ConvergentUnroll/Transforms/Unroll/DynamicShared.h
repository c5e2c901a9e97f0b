//===- DynamicShared.h - Names that may be one array ------------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_TRANSFORMS_UNROLL_DYNAMICSHARED_H
#define CONVERGENTUNROLL_TRANSFORMS_UNROLL_DYNAMICSHARED_H

#include "llvm/IR/Module.h"

namespace convergent_unroll {

/// All the `extern __shared__` arrays of a kernel start at one address, unless
/// another file defines them. LLVM takes two names for two arrays. A loop keeps
/// its passes from acting on that, and its copies would not. So wherever a
/// function can reach several, this hides which name an address came from, and
/// which type it is accessed as. The addresses stay what they are.
bool hideDynamicSharedNames(llvm::Module &M);

} // namespace convergent_unroll

#endif
