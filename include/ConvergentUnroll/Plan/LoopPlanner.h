//===- LoopPlanner.h - Makes a loop's plan ----------------------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_PLAN_LOOPPLANNER_H
#define CONVERGENTUNROLL_PLAN_LOOPPLANNER_H

#include "ConvergentUnroll/Analysis/ModuleFacts.h"
#include "ConvergentUnroll/Cost/Restraints.h"
#include "ConvergentUnroll/Plan/Hoisting.h"
#include "ConvergentUnroll/Plan/LoopPlan.h"
#include "ConvergentUnroll/Plan/UnrollLimits.h"

namespace convergent_unroll {

/// What planning a loop draws on.
struct PlanningContext : ModuleContext {
  ModuleFacts &Facts;
  Hoisting &Preheaders;
  Restraint Held;
};

/// Gives a plan only if its form is complete. That needs no knowledge of other
/// threads, so it can be asked before inlining.
std::optional<LoopPlan> planCompleteUnrolling(llvm::Loop &L,
                                              UnrollRequest Request,
                                              UnrollLimits &Limits,
                                              OperationInfo &Ops);

/// Takes the first form that applies to \p L, which is to remain a loop, and
/// plans all that comes with it.
LoopPlan makePlan(llvm::Loop &L, UnrollRequest Request,
                  PlanningContext Context);

} // namespace convergent_unroll

#endif
