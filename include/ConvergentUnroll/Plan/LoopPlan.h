//===- LoopPlan.h - What will be done to a loop, and why --------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_PLAN_LOOPPLAN_H
#define CONVERGENTUNROLL_PLAN_LOOPPLAN_H

#include "ConvergentUnroll/Analysis/Threads/ThreadSpread.h"
#include "ConvergentUnroll/Plan/Batching/BatchPlan.h"
#include "ConvergentUnroll/Plan/Reasons.h"
#include "ConvergentUnroll/Plan/RemainderPointers.h"
#include "ConvergentUnroll/Plan/UnrollRequest.h"

namespace convergent_unroll {

enum class Form : std::uint8_t {
  /// The request cannot be met, and the user is warned.
  Refused,
  /// Leaving the loop alone meets the request.
  Rolled,
  Complete,
  Exact,
  Remainder,
  ExitsKept,
};

/// An exit that only one of the copies can take.
struct ExitInOneCopy {
  llvm::BranchInst *Branch;
  unsigned Copy;
};

/// Tells ahead of time that an exit will not be taken: in iteration K it is not
/// while `First + K * Step < Bound` holds without a wrap.
struct Lookahead {
  bool IsSigned;
  const llvm::SCEV *First, *Step, *Bound;
  /// The latch's test in the last copy comes after all the copies have run.
  bool AtLatch;
};

/// A lookahead that decides whether the main loop runs another group of copies.
struct GuardTest {
  Lookahead Counter;
  /// The counter's first value and its bound, over all the threads that must
  /// make the same choice. The widths are 0 if each goes by its own values.
  Spread First, Bound;
  /// What must hold for those, and for the step, to be free of overflow.
  llvm::SmallVector<SpreadFinder::Condition, 2> Conditions;
};

/// When the main loop of the remainder form runs.
struct GuardPlan {
  /// Together they cover every exit.
  llvm::SmallVector<GuardTest, 1> Tests;
  /// If not null, the width of the block, which must be whole warps.
  const llvm::SCEV *BlockWidth = nullptr;
  /// Whether the active lanes vote on each choice.
  bool ByVote = false;
};

struct LoopPlan {
  UnrollRequest Request;
  Form Shape = Form::Refused;
  Reason Why = Unsafe::MalformedCount;
  unsigned Count = 1;

  /// Every other exit stays in all the copies, unless there is a guard.
  llvm::SmallVector<ExitInOneCopy, 1> Exits;
  GuardPlan Guard;
  BatchPlan Loads;
  /// What each copy must finish before the next begins, to save registers.
  llvm::SmallVector<llvm::Instruction *, 0> Pinned;
  RemainderPointerPlan Pointers;
  /// Whether the loads in flight matter more than resident threads.
  bool WantsRegisters = false;
  /// Whether the remainder gets no ban, so that LLVM may unroll it like any
  /// loop.
  bool LetsLLVMUnrollRemainder = false;

  /// What the reason refers to.
  LoopScope Tied;
  const llvm::Value *Culprit = nullptr;
  std::string AsmName;
  uint64_t Size = 0, SizeLimit = 0;

  explicit LoopPlan(UnrollRequest Request) : Request(Request) {}

  bool unrolls() const {
    return Shape != Form::Refused && Shape != Form::Rolled;
  }

  /// A count that somebody asked for is final, but the cost model's is not.
  bool letsBackEndUnroll() const {
    return Request.From == UnrollRequest::CostModel;
  }

  /// Whether \p Copy of the body can leave the loop by \p Branch, an exit.
  bool keepsExit(const llvm::BranchInst &Branch, unsigned Copy) const {
    return Shape != Form::Remainder &&
           llvm::none_of(Exits, [&](const ExitInOneCopy &Exit) {
             return Exit.Branch == &Branch && Exit.Copy != Copy;
           });
  }

  LoopPlan &decide(Form NewShape, unsigned Copies, Reason NewWhy) {
    Shape = NewShape;
    Count = Copies;
    Why = NewWhy;
    return *this;
  }
  LoopPlan &refuse(Reason NewWhy) { return decide(Form::Refused, 1, NewWhy); }
  LoopPlan &leaveRolled(Reason NewWhy) {
    return decide(Form::Rolled, 1, NewWhy);
  }
};

} // namespace convergent_unroll

#endif
