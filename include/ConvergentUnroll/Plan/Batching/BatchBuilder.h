//===- BatchBuilder.h - Decides what joins one batch ------------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_PLAN_BATCHING_BATCHBUILDER_H
#define CONVERGENTUNROLL_PLAN_BATCHING_BATCHBUILDER_H

#include "ConvergentUnroll/Plan/Batching/BatchPlan.h"
#include "ConvergentUnroll/Plan/Batching/ExecutionOrder.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SmallSet.h"

namespace convergent_unroll {

/// A point to which later loads may move, with all that they would have to
/// pass. It is shown instructions in an order of execution, and changes none.
class BatchBuilder {
public:
  /// \p Repeated is the loop whose body is about to be copied, if any.
  BatchBuilder(Instance Point, const llvm::Loop *Repeated,
               const llvm::LoopInfo &LI, OperationInfo &Ops, MotionFacts &Facts)
      : Batch{Point}, Repeated(Repeated), LI(LI), Ops(Ops), Motion(Facts) {}

  /// Notes that the step's instruction stays after the point. It is \p Certain
  /// if it runs whenever the point does.
  void pass(const CodeStep &Step, unsigned Copy, bool Certain);

  /// Adds the step's load, which runs exactly if \p Path is taken, with what
  /// computes its address.
  std::optional<Obstacle> take(const CodeStep &Step, unsigned Copy,
                               llvm::ArrayRef<Turn> Path);

  /// Whether \p V could be computed at the point, before the loads arrive.
  bool isKnownWithoutLoads(Instance V);

  /// Whether any two of the loads taken can be in flight at once.
  bool overlaps() const { return Overlaps; }

  LoadBatch Batch;

private:
  using Slice = llvm::SmallMapVector<Instance, Move, 16>;
  struct PassedStep {
    const CodeStep *Step;
    bool Certain;
  };

  Instance resolve(llvm::Value *V, unsigned Copy) const;
  llvm::SmallVector<Instance> getInputs(const Move &M) const;
  std::optional<Move> findMove(Instance I, PassedStep Passed);
  bool collect(Instance V, Slice &Needed, unsigned Depth = 0);
  unsigned countWaits(const Move &M) const;

  const llvm::Loop *Repeated;
  const llvm::LoopInfo &LI;
  OperationInfo &Ops;
  LoadMotion Motion;

  llvm::DenseMap<Instance, PassedStep> Passed;
  /// What a shuffle may not pass, in order, less what has moved.
  llvm::SmallVector<Instance> Observable;
  /// For each moved instruction, the length of the chain of dependent loads
  /// that ends in it.
  llvm::DenseMap<Instance, unsigned> Waits;
  /// The lengths among the batch's loads. Two loads of one length can be in
  /// flight together.
  llvm::SmallSet<unsigned, 4> Rounds;
  bool Overlaps = false;
};

} // namespace convergent_unroll

#endif
