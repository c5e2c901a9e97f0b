//===- FunctionPlan.h - All that will be done to a function -----*- C++ -*-===//

#ifndef CONVERGENTUNROLL_PLAN_FUNCTIONPLAN_H
#define CONVERGENTUNROLL_PLAN_FUNCTIONPLAN_H

#include "ConvergentUnroll/Plan/Automatic.h"
#include "ConvergentUnroll/Plan/Batching/UnrolledLoads.h"
#include <map>

namespace convergent_unroll {

/// Holds while the function and its analyses stay as they are.
struct FunctionPlan {
  Hoisting Preheaders;
  /// The loops that have a request, or that the cost model chose.
  llvm::MapVector<llvm::Loop *, LoopPlan> Loops = {};
  /// What the cost model made of the loops that were left to it.
  std::map<const llvm::Loop *, AutomaticChoice> Choices = {};
  std::vector<UnrolledLoads> Unrolled = {};
  /// 0 for none.
  unsigned RegisterCap = 0;
};

/// Whether \p L will get a plan, and so must be in canonical form.
bool getsPlan(const llvm::Loop &L, ModuleContext Context);

/// Gives a plan for each of \p Functions, and leaves their code as it is. A
/// plan may rest on facts about the function's callers, so none may be
/// rewritten before all are planned.
std::vector<FunctionPlan>
planFunctions(llvm::ArrayRef<llvm::Function *> Functions, ModuleContext Context,
              const Restraints &Held, llvm::FunctionAnalysisManager &FAM);

} // namespace convergent_unroll

#endif
