//===- KernelCode.h - What the tuner must know of a kernel ------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_UNROLL_TUNE_PREPARE_KERNELCODE_H
#define CONVERGENTUNROLL_UNROLL_TUNE_PREPARE_KERNELCODE_H

#include "Measure/Prepared.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/IR/Module.h"

namespace convergent_unroll::tune {

/// Whether the front end's plugin has left markers that stock clang lacks.
bool hasMarkers(const llvm::Module &M);

/// Whether \p Kernel or a function that it calls has one.
bool hasLoop(const llvm::Function &Kernel);

/// Fills in what the unoptimised \p Kernel says, such as its symbol and its
/// variables.
void describeSource(const llvm::Function &Kernel, PreparedKernel &K);

/// Fills in what only the optimised \p Kernel says. Returns the names of the
/// functions that it is made of.
llvm::StringSet<> describeOptimized(const llvm::Function &Kernel,
                                    PreparedKernel &K);

} // namespace convergent_unroll::tune

#endif
