//===- PeakRegisters.h - The most values that are live at once --*- C++ -*-===//

#ifndef CONVERGENTUNROLL_COST_PEAKREGISTERS_H
#define CONVERGENTUNROLL_COST_PEAKREGISTERS_H

#include "ConvergentUnroll/Target/Target.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/PassManager.h"

namespace convergent_unroll {

/// What a back end typically needs beyond the estimate, for addresses and
/// temporaries.
inline constexpr unsigned BackEndRegisters = 10;
/// What it can make do with, to stay under a step in occupancy.
inline constexpr unsigned LeastBackEndRegisters = 4;

/// How many 32-bit registers \p V takes.
unsigned getRegisterCount(const llvm::Value &V);

/// Whether \p I becomes a branch and a call, as a precise division or root
/// does.
bool hasSlowPath(const llvm::Instruction &I);

/// An estimate, in 32-bit registers, of what a function's values need.
struct PeakRegisters {
  explicit PeakRegisters(const llvm::Function &F);

  unsigned InFunction = 0;
  /// A guess at what its calls add, those of slow paths included.
  unsigned InCallees = 0;
  llvm::DenseMap<const llvm::BasicBlock *, unsigned> InBlock;

  unsigned inLoop(const llvm::Loop &L) const;
  /// How many more \p L can probably hold before fewer threads are resident.
  unsigned getRoomIn(const llvm::Loop &L, const Target &T) const;
  /// Whether the largest block can probably launch with \p Added more, and no
  /// spills.
  bool fitsLargestBlock(const Target &T, unsigned Added) const;
};

struct PeakRegistersAnalysis : llvm::AnalysisInfoMixin<PeakRegistersAnalysis> {
  using Result = PeakRegisters;
  static llvm::AnalysisKey Key;
  static Result run(llvm::Function &F, llvm::FunctionAnalysisManager &) {
    return Result(F);
  }
};

/// Registers the analysis on first use.
const PeakRegisters &getPeakRegisters(llvm::Function &F,
                                      llvm::FunctionAnalysisManager &FAM);

} // namespace convergent_unroll

#endif
