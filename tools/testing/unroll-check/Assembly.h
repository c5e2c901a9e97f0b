//===- Assembly.h - The asm statements that can run -------------*- C++ -*-===//

#ifndef UNROLL_CHECK_ASSEMBLY_H
#define UNROLL_CHECK_ASSEMBLY_H

#include "Meaning.h"

namespace convergent_unroll::check {

/// Reads a PTX load, store, fence, barrier or mbarrier operation from the asm
/// statement that \p Call runs. Only its text counts, not its clobbers.
std::optional<Builtin> parseAssembly(const llvm::CallBase &Call);

} // namespace convergent_unroll::check

#endif
