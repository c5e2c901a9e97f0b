//===- StableLoads.cpp - Loads that give all threads one value ------------===//
//
// Two threads read different values from one address only if a write falls
// between their reads. Unless it races with them, which is undefined, the later
// reader has synchronised with the writer since the last barrier that both
// readers passed. So a plain load is stable if nothing can synchronise on any
// path from a block barrier, or the kernel's entry, to the load.
//
// Kernels do have races, so loads that look like part of one are left out too:
// those after a write that may alias, or before a write to the same object,
// with no block barrier in between.
//
//===----------------------------------------------------------------------===//

#include "ConvergentUnroll/Analysis/Threads/StableLoads.h"
#include "ConvergentUnroll/Analysis/Memory/MemoryObjects.h"
#include "ConvergentUnroll/Analysis/Threads/OperationInfo.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace convergent_unroll;

namespace {

/// What can happen between a point and the nearest block barriers on one side.
struct Interval {
  WrittenMemory Written;
  bool Synchronizes = false;

  bool add(const Interval &Other) {
    bool Changed =
        Written.add(Other.Written) || Synchronizes < Other.Synchronizes;
    Synchronizes |= Other.Synchronizes;
    return Changed;
  }
};

enum class Direction : std::uint8_t { Forward, Backward };

} // namespace

/// Shows \p Visit each load with the interval that leads up to it in direction
/// \p Way, repeatedly, until the intervals stop growing.
static void
walkIntervals(const Function &F, OperationInfo &Ops, Direction Way,
              function_ref<void(const LoadInst &, const Interval &)> Visit) {
  const Target &T = Ops.getTarget(F);
  const Interval Empty{WrittenMemory(T)};
  DenseMap<const BasicBlock *, Interval> AtStart;
  auto GetStart = [&](const BasicBlock *BB) -> Interval & {
    return AtStart.try_emplace(BB, Empty).first->second;
  };
  // A caller may have done anything.
  GetStart(&F.getEntryBlock()).Synchronizes = !T.isKernel();

  auto Step = [&](Interval &Current, const Instruction &I) {
    if (const auto *Load = dyn_cast<LoadInst>(&I))
      Visit(*Load, Current);
    Operation Op = Ops.describe(I);
    if (Op.Publishes == Publication::BlockBarrier) {
      Current = Empty;
      return;
    }
    Current.Written.add(I, Op);
    Current.Synchronizes |= synchronizes(I, Op);
  };

  SmallVector<const BasicBlock *> Order(post_order(&F));
  if (Way == Direction::Forward)
    std::reverse(Order.begin(), Order.end());
  for (bool Changed = true; std::exchange(Changed, false);) {
    for (const BasicBlock *BB : Order) {
      Interval Current = GetStart(BB);
      auto Walk = [&](const auto &Instructions, const auto &NextBlocks) {
        for (const Instruction &I : Instructions)
          Step(Current, I);
        for (const BasicBlock *Next : NextBlocks)
          Changed |= GetStart(Next).add(Current);
      };
      if (Way == Direction::Forward)
        Walk(*BB, successors(BB));
      else
        Walk(reverse(*BB), predecessors(BB));
    }
  }
}

DenseSet<const Value *> convergent_unroll::findStableLoads(const Function &F,
                                                           OperationInfo &Ops) {
  const Target &T = Ops.getTarget(F);
  DenseSet<const Value *> Stable, Writable;
  for (const BasicBlock &BB : F) {
    for (const Instruction &I : BB) {
      const auto *Load = dyn_cast<LoadInst>(&I);
      if (!Load || !Load->isSimple())
        continue;
      MemorySpace Space = getMemorySpace(Load->getPointerOperand(), T);
      if (Space == MemorySpace::Generic || Space == MemorySpace::Private)
        continue;
      Stable.insert(Load);
      if (Space != MemorySpace::Constant &&
          !Load->hasMetadata(LLVMContext::MD_invariant_load))
        Writable.insert(Load);
    }
  }

  walkIntervals(F, Ops, Direction::Forward,
                [&](const LoadInst &Load, const Interval &Before) {
                  if (Writable.contains(&Load) &&
                      (Before.Synchronizes ||
                       Before.Written.mayContain(Load.getPointerOperand())))
                    Stable.erase(&Load);
                });
  walkIntervals(F, Ops, Direction::Backward,
                [&](const LoadInst &Load, const Interval &After) {
                  if (Writable.contains(&Load) &&
                      After.Written.containsObjectOf(Load.getPointerOperand()))
                    Stable.erase(&Load);
                });
  return Stable;
}
