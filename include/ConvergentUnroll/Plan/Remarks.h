//===- Remarks.h - Says what a plan does, and why ---------------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_PLAN_REMARKS_H
#define CONVERGENTUNROLL_PLAN_REMARKS_H

#include "ConvergentUnroll/Analysis/SourceNames.h"
#include "ConvergentUnroll/Plan/Explanations.h"
#include "llvm/IR/DebugLoc.h"
#include "llvm/IR/DiagnosticInfo.h"
#include <set>

namespace convergent_unroll {

struct AutomaticChoice;

/// How a loop is named to its author. Outlives the loop.
struct LoopLabel {
  /// \p Ordinal is 0 for a loop that is gone before the loops are numbered.
  LoopLabel(const llvm::Loop &L, unsigned Ordinal);
  LoopLabel(const llvm::Instruction &BackEdge, unsigned Ordinal);

  const llvm::Function *F;
  const llvm::MDNode *LoopID;
  llvm::DebugLoc Start;
  unsigned Ordinal;
};

/// Says each thing once, however many copies of a loop a function has come to
/// hold by inlining and by the unrolling of outer loops.
class RemarkWriter {
public:
  void report(const LoopLabel &Label, const LoopPlan &Plan, OperationInfo &Ops);
  void report(const LoopLabel &Label, const LoopPlan &Plan,
              const PlanText &Text);

  /// Says why the cost model chose a loop or passed it over.
  void report(const LoopLabel &Label, const AutomaticChoice &Choice,
              OperationInfo &Ops);

  /// These account for the pragmas that LLVM meets by itself.
  void reportDisabled(const LoopLabel &Label);
  void reportLeftToLLVM(const LoopLabel &Label, unsigned Trips);

private:
  /// Emits any remark about a loop. \p Fields go into optimisation records
  /// only.
  void
  emit(const LoopLabel &Label, llvm::DiagnosticInfoIROptimization &&Remark,
       llvm::StringRef Message,
       llvm::ArrayRef<llvm::DiagnosticInfoOptimizationBase::Argument> Fields);

  std::set<
      std::tuple<const llvm::Function *, const llvm::Metadata *, std::string>>
      Said;
};

/// Reports the batches of loops that were unrolled completely.
void reportUnrolledLoads(const BatchPlan &Plan, OperationInfo &Ops);

void reportRegisterCap(const llvm::Function &Kernel, unsigned Registers);

} // namespace convergent_unroll

#endif
