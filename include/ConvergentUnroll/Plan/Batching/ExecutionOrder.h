//===- ExecutionOrder.h - Code as a list of steps ---------------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_PLAN_BATCHING_EXECUTIONORDER_H
#define CONVERGENTUNROLL_PLAN_BATCHING_EXECUTIONORDER_H

#include "ConvergentUnroll/Analysis/Threads/OperationInfo.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Instructions.h"

namespace convergent_unroll {

/// Something that can happen on the way through a piece of code.
struct CodeStep {
  enum Kind : std::uint8_t {
    /// The instruction is in a block that dominates the end.
    Always,
    /// It runs exactly if Path is taken from the last such block.
    OnPath,
    /// It may run, under conditions that are not followed, or repeatedly.
    Sometimes,
    /// The branch leaves the code unless its condition is StaysIf.
    Exit,
    /// The end may not be reached from here, for the instruction if there is
    /// one.
    MayNotContinue,
  };
  Kind What;
  llvm::Instruction *I = nullptr;
  Operation Op = {};
  llvm::SmallVector<std::pair<llvm::BranchInst *, bool>, 0> Path = {};
  bool StaysIf = false;
};

/// Lists all that can run from the start of \p First to the end of \p Last,
/// which it dominates, in an order in which it can run.
std::vector<CodeStep> listSteps(llvm::BasicBlock &First, llvm::BasicBlock &Last,
                                OperationInfo &Ops,
                                llvm::FunctionAnalysisManager &FAM);

} // namespace convergent_unroll

#endif
