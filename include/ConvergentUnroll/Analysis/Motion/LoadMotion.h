//===- LoadMotion.h - May this load run earlier? ----------------*- C++ -*-===//
//
// Batching, loading ahead and the hoisting of bounds all ask here. The answer
// is yes only if every instruction in between is one of these:
//
// - It writes nothing, and publishes nobody's writes.
// - It is a write of this thread that misses the load: it goes to another
//   object, alias analysis says so, their addresses are a known distance apart,
//   or `#pragma ivdep` says so.
// - It publishes only the block's writes, and none of those is to the load's
//   object.
//
// A shuffle or a vote orders no memory, but working programs use one as a
// warp's barrier. So a load does not pass one if the kernel writes its very
// array.
//
// An invariant load passes any write, and whatever the block publishes.
// Constant memory passes everything but a read of a clock, which no load
// passes. That the load would have been reached is for the caller to show.
//
//===----------------------------------------------------------------------===//

#ifndef CONVERGENTUNROLL_ANALYSIS_MOTION_LOADMOTION_H
#define CONVERGENTUNROLL_ANALYSIS_MOTION_LOADMOTION_H

#include "ConvergentUnroll/Analysis/Memory/Annotations.h"
#include "ConvergentUnroll/Analysis/Memory/PlainAccess.h"
#include "ConvergentUnroll/Analysis/Motion/EarlyWrites.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/AliasAnalysis.h"

namespace convergent_unroll {

/// Why a load stays where it is.
struct Obstacle {
  enum Kind : std::uint8_t {
    /// The culprit may write its memory.
    Alias,
    /// The culprit may publish another thread's write to it.
    Barrier,
    /// The culprit may synchronise with another block or the host, whose writes
    /// the loop's barriers then publish.
    OutsideWriter,
    /// The function is no kernel, so its barriers may publish what a caller
    /// wrote.
    Caller,
    /// Its address or its condition cannot be computed in time.
    Address,
    /// It is in an inner loop, or its condition is no chain of branches.
    Nested,
    /// It may not be reached.
    Exit,
    Registers,
    /// The culprit may be timing it.
    Clock,
  };
  Kind What;
  const llvm::Instruction *Culprit = nullptr;
};

/// What is known of the code that loads move through.
class MotionFacts {
public:
  /// \p Published is what the code's barriers may publish. \p Repeated is the
  /// loop whose iterations loads may cross, if any.
  MotionFacts(llvm::Function &F, llvm::FunctionAnalysisManager &FAM,
              OperationInfo &Ops, const WriteEffects &Published,
              const llvm::Loop *Repeated = nullptr);

  /// Nothing if that may be any memory.
  std::optional<WrittenMemory> Published;
  /// The loop's promises, if the caller has checked that they still hold.
  std::optional<IvdepInfo> Promises;
  /// Steps of the loop's counters that a guard shows to be positive, and small
  /// enough not to overflow within a group of copies.
  llvm::SmallVector<const llvm::SCEV *, 1> PositiveSteps;

private:
  friend class LoadMotion;

  bool mayBeWrittenByPartner(const llvm::Value *Ptr) const;
  bool misleadsLLVM(const llvm::MemoryLocation &A,
                    const llvm::MemoryLocation &B) const;
  bool areApartByMetadata(llvm::MemoryLocation A, llvm::MemoryLocation B);

  llvm::Function &F;
  llvm::FunctionAnalysisManager &FAM;
  OperationInfo &Ops;
  WrittenMemory WrittenNearby;
  const llvm::Instruction *OutsideSync;
  const llvm::Loop *Repeated;
  /// Whether the module can copy a pointer without LLVM's knowledge.
  bool HasHiddenCopies;
  /// The alias scopes that hold for only one iteration of the loop.
  llvm::SmallPtrSet<const llvm::Metadata *, 4> IterationScopes;
};

/// The code between a point and the loads that may move up to it.
class LoadMotion {
public:
  explicit LoadMotion(MotionFacts &Facts) : Facts(Facts) {}

  /// Notes that \p I runs after the point, in that iteration of the loop.
  void pass(const llvm::Instruction &I, const Operation &Op,
            unsigned Iteration);
  /// Notes that the whole loop does, any number of times.
  void passLoop();

  /// Whether \p I is a plain access by which lanes cannot be exchanging data.
  bool isUnshared(const llvm::Instruction &I, const Operation &Op) const;

  /// What keeps \p Load, in that iteration, from running at the point.
  std::optional<Obstacle> findObstacle(const llvm::Instruction &Load,
                                       const Operation &Op,
                                       unsigned Iteration = 0);

private:
  struct Writer {
    WrittenMemory Objects;
    std::optional<llvm::MemoryLocation> Location;
    unsigned FirstIteration, LastIteration;
  };

  bool missesInSameIteration(const llvm::Instruction &Load,
                             const llvm::MemoryLocation &Read,
                             const llvm::Instruction &Write, const Writer &W);
  bool misses(const llvm::Instruction &Load, const llvm::MemoryLocation &Read,
              unsigned Iteration, const llvm::Instruction &Write,
              const Writer &W);

  MotionFacts &Facts;
  llvm::MapVector<const llvm::Instruction *, Writer> Writers;
  const llvm::Instruction *Barrier = nullptr;
  /// An operation that ties lanes together and publishes nothing.
  const llvm::Instruction *Meeting = nullptr;
  const llvm::Instruction *Acquire = nullptr;
  const llvm::Instruction *Clock = nullptr;
  bool PassesAnyIteration = false;
};

} // namespace convergent_unroll

#endif
