//===- Duplicable.h - Whether a body can be copied at all -------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_PLAN_DUPLICABLE_H
#define CONVERGENTUNROLL_PLAN_DUPLICABLE_H

#include "ConvergentUnroll/Plan/LoopPlan.h"

namespace convergent_unroll {

/// Refuses \p Plan, and gives false, if the body of \p L cannot be copied.
bool checkDuplicable(llvm::Loop &L, llvm::LoopInfo &LI, LoopPlan &Plan);

} // namespace convergent_unroll

#endif
