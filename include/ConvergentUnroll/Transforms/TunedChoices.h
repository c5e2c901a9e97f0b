//===- TunedChoices.h - What a tuning file does to a module -----*- C++ -*-===//

#ifndef CONVERGENTUNROLL_TRANSFORMS_TUNEDCHOICES_H
#define CONVERGENTUNROLL_TRANSFORMS_TUNEDCHOICES_H

#include "ConvergentUnroll/Plan/Settings.h"

namespace convergent_unroll {

/// Binds each kernel's \p Choices to its loops. The kernel gets its own copy of
/// any function that holds one, so that no other kernel is affected. Says
/// whether \p M has changed.
bool bindChoicesToKernels(llvm::Module &M, const TunedChoices &Choices);

void warnOfUnusedChoices(const llvm::Module &M, const TunedChoices &Choices);

/// Gives whether the kernel \p F has got the tuning file's register cap.
bool applyTunedCap(llvm::Function &F, ModuleContext Context);

} // namespace convergent_unroll

#endif
