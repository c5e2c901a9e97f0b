//===- ModuleFacts.h - What plans are made from -----------------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_ANALYSIS_MODULEFACTS_H
#define CONVERGENTUNROLL_ANALYSIS_MODULEFACTS_H

#include "ConvergentUnroll/Analysis/Motion/EarlyWrites.h"
#include "ConvergentUnroll/Analysis/Threads/Uniformity.h"
#include "ConvergentUnroll/Analysis/TripCount/Divisibility.h"

namespace convergent_unroll {

/// What is known of a module's functions, until they change. These facts can
/// rest on a function's callers, so the function analysis manager cannot keep
/// them.
class ModuleFacts {
public:
  ModuleFacts(llvm::FunctionAnalysisManager &FAM, OperationInfo &Ops)
      : FAM(FAM), Ops(Ops), Uniform(FAM, Ops) {}

  Divisibility &getMultiples(llvm::Function &F);
  EarlyWrites &getWrites(llvm::Function &F);
  bool usesConvergenceTokens(const llvm::Function &F);

  llvm::FunctionAnalysisManager &FAM;
  OperationInfo &Ops;
  UniformityCache Uniform;

private:
  llvm::DenseMap<const llvm::Function *, std::unique_ptr<Divisibility>>
      Multiples;
  llvm::DenseMap<const llvm::Function *, std::unique_ptr<EarlyWrites>> Writes;
  llvm::DenseMap<const llvm::Function *, bool> UsesTokens;
};

} // namespace convergent_unroll

#endif
