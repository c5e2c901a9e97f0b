//===- TunedChoices.h - What a tuning file does to a module -----*- C++ -*-===//

#ifndef CONVERGENTUNROLL_TRANSFORMS_TUNEDCHOICES_H
#define CONVERGENTUNROLL_TRANSFORMS_TUNEDCHOICES_H

#include "ConvergentUnroll/Plan/Settings.h"
#include "llvm/ADT/StringSet.h"

namespace convergent_unroll {

/// Reports the tuned loops of \p M whose keys are not among \p Keys.
void reportChangedLoops(llvm::Module &M, const TunedChoices &Choices,
                        const llvm::StringSet<> &Keys);

/// Gives whether the kernel \p F has got the tuning file's register cap.
bool applyTunedCap(llvm::Function &F, ModuleContext Context);

} // namespace convergent_unroll

#endif
