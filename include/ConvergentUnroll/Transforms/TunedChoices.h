//===- TunedChoices.h - What a tuning file does to a module -----*- C++ -*-===//

#ifndef CONVERGENTUNROLL_TRANSFORMS_TUNEDCHOICES_H
#define CONVERGENTUNROLL_TRANSFORMS_TUNEDCHOICES_H

#include "ConvergentUnroll/Plan/Requests.h"
#include "llvm/ADT/StringSet.h"

namespace convergent_unroll {

/// Reports the tuned loops of \p M whose keys are not among \p Keys.
void reportChangedLoops(llvm::Module &M, const TunedChoices &Choices,
                        const llvm::StringSet<> &Keys);

} // namespace convergent_unroll

#endif
