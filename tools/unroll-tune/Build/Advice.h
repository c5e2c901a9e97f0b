//===- Advice.h - How to keep the gain --------------------------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_UNROLL_TUNE_BUILD_ADVICE_H
#define CONVERGENTUNROLL_UNROLL_TUNE_BUILD_ADVICE_H

#include "Recording.h"
#include "common/Clang/Toolchain.h"

namespace convergent_unroll::tune {

/// Says how to have \p Build compile as its step \p Tuned was compiled again.
void printAdvice(llvm::raw_ostream &OS, const Recording &Build,
                 const Step &Tuned, const tools::Toolchain &Tools);

} // namespace convergent_unroll::tune

#endif
