//===- RemainderPlanner.h - When a remainder is safe ------------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_PLAN_REMAINDERPLANNER_H
#define CONVERGENTUNROLL_PLAN_REMAINDERPLANNER_H

#include "ConvergentUnroll/Analysis/ModuleFacts.h"
#include "ConvergentUnroll/Analysis/TripCount/ExitTests.h"
#include "ConvergentUnroll/Plan/Hoisting.h"
#include "ConvergentUnroll/Plan/LoopPlan.h"

namespace convergent_unroll {

/// Gives \p Plan, whose count is set, the remainder form and its guard if the
/// threads that \p L ties together can leave a main loop together, and else
/// kept exits.
void planGuard(llvm::Loop &L, llvm::ArrayRef<LoopExit> Exits, LoopPlan &Plan,
               ModuleFacts &Facts, Hoisting &Preheaders);

} // namespace convergent_unroll

#endif
