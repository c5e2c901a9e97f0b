//===- Fingerprint.h - Whether a kernel has changed -------------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_TUNING_FINGERPRINT_H
#define CONVERGENTUNROLL_TUNING_FINGERPRINT_H

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Function.h"

namespace convergent_unroll {

/// \p Kernel, and every function, variable and constant that it leads to.
llvm::SetVector<const llvm::Constant *>
getReachable(const llvm::Function &Kernel);

/// A hash of \p Kernel and all that it uses, which must be as the front end
/// wrote them. It does not depend on paths, on lines or on the file's other
/// code.
std::string getFingerprint(const llvm::Function &Kernel);

} // namespace convergent_unroll

#endif
