//===- LoadedBounds.h - Bounds that need be read only once ------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_ANALYSIS_MOTION_LOADEDBOUNDS_H
#define CONVERGENTUNROLL_ANALYSIS_MOTION_LOADEDBOUNDS_H

#include "ConvergentUnroll/Analysis/Motion/EarlyWrites.h"
#include "llvm/ADT/SetVector.h"

namespace convergent_unroll {

class LoadedBounds {
public:
  /// The instructions of a loop that compute a bound, operands first.
  using Slice = llvm::SmallSetVector<llvm::Instruction *, 4>;

  LoadedBounds(llvm::Function &F, OperationInfo &Ops, UniformityCache &Uniform,
               llvm::FunctionAnalysisManager &FAM);

  /// What can move to the preheader to give the first exit of \p L a bound.
  Slice find(const llvm::Loop &L);

private:
  bool isSureToReach(const llvm::BasicBlock &Exiting, const llvm::Loop &L);
  const llvm::Instruction *findBarrierBeforeFirstRead(llvm::LoadInst &Load,
                                                      const llvm::Loop &L);
  bool staysUnchanged(llvm::LoadInst &Load, const llvm::Loop &L);
  bool collect(llvm::Value *V, const llvm::Loop &L, Slice &Needed,
               unsigned Depth = 0);

  llvm::Function &F;
  llvm::FunctionAnalysisManager &FAM;
  OperationInfo &Ops;
  UniformityCache &Uniform;
  llvm::ScalarEvolution &SE;
  llvm::DominatorTree &DT;
  llvm::LoopInfo &LI;
  std::optional<EarlyWrites> Writes;
};

} // namespace convergent_unroll

#endif
