//===- Parameters.h - What facts can be about -------------------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_UNROLL_TUNE_PREPARE_PARAMETERS_H
#define CONVERGENTUNROLL_UNROLL_TUNE_PREPARE_PARAMETERS_H

#include "Measure/Prepared.h"
#include "llvm/IR/Function.h"

namespace convergent_unroll::tune {

/// The integers and pointers that the unoptimised \p Kernel is given.
std::vector<Parameter> getParameters(const llvm::Function &Kernel);

} // namespace convergent_unroll::tune

#endif
