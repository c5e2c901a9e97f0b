//===- UnrollLimits.h - Refusals and complete unrolling ---------*- C++ -*-===//
//
// The part of a plan that needs no knowledge of other threads, and so can be
// made before inlining as well as after it.
//
//===----------------------------------------------------------------------===//

#ifndef CONVERGENTUNROLL_PLAN_UNROLLLIMITS_H
#define CONVERGENTUNROLL_PLAN_UNROLLLIMITS_H

#include "ConvergentUnroll/Plan/LoopPlan.h"
#include "ConvergentUnroll/Plan/Settings.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/TargetTransformInfo.h"

namespace convergent_unroll {

class UnrollLimits {
public:
  UnrollLimits(ModuleContext Context, llvm::LoopInfo &LI,
               llvm::ScalarEvolution &SE, llvm::AssumptionCache &AC,
               const llvm::TargetTransformInfo &TTI)
      : Options(Context.Options), Asked(Context.Asked), Ops(Context.Ops),
        LI(LI), SE(SE), AC(AC), TTI(TTI) {}
  UnrollLimits(ModuleContext Context, llvm::Function &F,
               llvm::FunctionAnalysisManager &FAM);

  /// Settles \p Plan if the loop is refused, kept rolled or unrolled
  /// completely.
  bool decide(llvm::Loop &L, LoopPlan &Plan);

  /// Whether LLVM's unroller would unroll \p L completely, within the limit.
  bool stockUnrollsCompletely(llvm::Loop &L, UnrollRequest Request);
  /// Whether LLVM's unroller would do so even without a pragma.
  bool isSmallAndCounted(llvm::Loop &L);
  /// How many times the header is copied to meet \p Request by unrolling
  /// completely; 0 if that is not the way to meet it.
  unsigned getCompleteCount(llvm::Loop &L, UnrollRequest Request);
  /// Whether LLVM would make \p Trips copies for a bare pragma; false for 0.
  bool fitsPragmaThreshold(llvm::Loop &L, unsigned Trips);
  /// The count that the target prefers for a bare pragma; 1 for none.
  unsigned getPreferredCount(llvm::Loop &L);
  /// The size of \p Count copies as LLVM's unroller reckons it.
  uint64_t getCost(llvm::Loop &L, unsigned Count);

private:
  llvm::TargetTransformInfo::UnrollingPreferences getPreferences(llvm::Loop &L);

  uint64_t getCopies(llvm::Loop &L, std::optional<UnrollRequest> Request);
  uint64_t getUnrolledSize(llvm::Loop &L, std::optional<UnrollRequest> Request);
  uint64_t countBodies(llvm::Loop &L, std::optional<UnrollRequest> Request);
  bool hasFewTrips(const llvm::Loop &L, unsigned AtMost);
  bool checkCopies(llvm::Loop &L, LoopPlan &Plan);
  bool checkSize(llvm::Loop &L, LoopPlan &Plan);

  const Settings &Options;
  Requests &Asked;
  OperationInfo &Ops;
  llvm::LoopInfo &LI;
  llvm::ScalarEvolution &SE;
  llvm::AssumptionCache &AC;
  const llvm::TargetTransformInfo &TTI;
};

/// Whether \p L indexes a private array with a variable.
bool indexesPrivateArray(const llvm::Loop &L);

} // namespace convergent_unroll

#endif
