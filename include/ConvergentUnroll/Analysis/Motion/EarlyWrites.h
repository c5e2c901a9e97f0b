//===- EarlyWrites.h - Writes that barriers publish -------------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_ANALYSIS_MOTION_EARLYWRITES_H
#define CONVERGENTUNROLL_ANALYSIS_MOTION_EARLYWRITES_H

#include "ConvergentUnroll/Analysis/Memory/MemoryObjects.h"
#include "ConvergentUnroll/Analysis/Threads/Uniformity.h"
#include "llvm/IR/Dominators.h"

namespace convergent_unroll {

/// What some code of a function writes, or lets be seen.
class WriteEffects {
public:
  /// A function that is not a kernel comes after whatever its callers did.
  explicit WriteEffects(const Target &T)
      : Written(T), SyncsWithOutside(!T.isKernel()) {}

  void add(const llvm::Instruction &I, OperationInfo &Ops);
  /// Gives whether anything was new.
  bool add(const WriteEffects &Other);

  /// Gives nullopt if that could be any memory, because the block may
  /// synchronise with writers whose code is not in sight.
  std::optional<WrittenMemory> get() const {
    return SyncsWithOutside ? std::nullopt : std::optional(Written);
  }

  /// What the code itself writes.
  const WrittenMemory &getOwn() const { return Written; }

  /// An operation that may synchronise with another block or the host. Null if
  /// there is none, or if only the function's callers may have.
  const llvm::Instruction *getOutsideSync() const { return OutsideSync; }

private:
  WrittenMemory Written;
  bool SyncsWithOutside;
  const llvm::Instruction *OutsideSync = nullptr;
};

/// Finds, for the loops of one function, the memory that someone may write
/// before every thread of the block is done with the loop.
class EarlyWrites {
public:
  EarlyWrites(llvm::Function &F, OperationInfo &Ops, UniformityCache &Uniform,
              const llvm::DominatorTree &DT, const llvm::LoopInfo &LI);

  WriteEffects findEffects(const llvm::Loop &L);
  /// All that the function does.
  const WriteEffects &getAllEffects() const {
    return Blocks.at(&F.getEntryBlock()).Onward;
  }
  /// All that may be written once the block has passed \p Barrier.
  std::optional<WrittenMemory>
  findSince(const llvm::Instruction &Barrier) const;

private:
  struct BlockEffects {
    WriteEffects Own;
    /// Those of all the blocks that it can reach, itself included.
    WriteEffects Onward;
    bool IsInCycle;
  };

  /// What can happen up to a block.
  struct History {
    WriteEffects Effects;
    /// Whether the threads that get there have all met the same barriers.
    bool IsInStep = true;
  };

  bool isRunByAll(const llvm::BasicBlock &BB,
                  const llvm::BasicBlock &Top) const;
  bool meetsAlike(const llvm::BasicBlock &BB,
                  const llvm::BasicBlock &Top) const;
  bool keepsThreadsInStep(const llvm::Loop &Nest) const;
  bool isDecidedByAll(const llvm::BasicBlock &BB,
                      const llvm::BasicBlock &To) const;
  const llvm::BasicBlock *getAcyclicDominator(const llvm::BasicBlock &BB) const;
  void addStretch(const llvm::BasicBlock *From, const llvm::BasicBlock &To,
                  History &Early) const;
  History findUpTo(const llvm::BasicBlock &Header);

  llvm::Function &F;
  OperationInfo &Ops;
  UniformityCache &Uniform;
  const llvm::DominatorTree &DT;
  const llvm::LoopInfo &LI;
  WriteEffects Entry;
  /// Whether the function synchronises in no other way.
  bool HasOnlyPlainBarriers = true;
  llvm::DenseMap<const llvm::BasicBlock *, BlockEffects> Blocks;
  llvm::DenseMap<const llvm::BasicBlock *, History> UpTo;
  llvm::DenseMap<const llvm::Loop *, WriteEffects> OfNest;
};

} // namespace convergent_unroll

#endif
