//===- BatchPlanner.h - Plans which loads go together -----------*- C++ -*-===//
//
//   x0 = p[i];     use(x0); barrier;        x0 = p[i]; x1 = p[i + 1];
//   x1 = p[i + 1]; use(x1); barrier;   =>   use(x0); barrier; use(x1); barrier;
//
// PTX has no alias information, so ptxas cannot do this itself. A load behind a
// branch or an exit moves with its condition, and runs exactly when it did.
//
//===----------------------------------------------------------------------===//

#ifndef CONVERGENTUNROLL_PLAN_BATCHING_BATCHPLANNER_H
#define CONVERGENTUNROLL_PLAN_BATCHING_BATCHPLANNER_H

#include "ConvergentUnroll/Analysis/ModuleFacts.h"
#include "ConvergentUnroll/Cost/Restraints.h"
#include "ConvergentUnroll/Plan/Batching/BatchPlan.h"
#include "ConvergentUnroll/Plan/Batching/ExecutionOrder.h"

namespace convergent_unroll {

/// The registers that the global loads of one iteration fill.
unsigned countLoadedRegisters(const llvm::Loop &L, OperationInfo &Ops);

/// What a batch may fill in \p L, or outside any loop if that is null.
RegisterBudget getBatchBudget(llvm::Function &F, const llvm::Loop *L,
                              Restraint Held, ModuleFacts &Facts);

/// The code to plan batches for.
struct BatchRequest {
  llvm::ArrayRef<CodeStep> Steps;
  RegisterBudget Budget;
  /// The loop that Steps is the body of, if it is about to be copied. Otherwise
  /// only the loads that came from completely unrolled loops are batched.
  const llvm::Loop *Repeated = nullptr;
  unsigned Copies = 1;
  /// Whether that copy keeps that exit.
  llvm::function_ref<bool(const llvm::BranchInst &, unsigned)> KeepsExit =
      nullptr;
};

BatchPlan planBatches(const BatchRequest &Request, const llvm::LoopInfo &LI,
                      OperationInfo &Ops, MotionFacts &Facts);

} // namespace convergent_unroll

#endif
