//===- Batching.cpp - 0.1's batches, which move loads at once -------------===//

#include "ConvergentUnroll/Compat/Batching.h"
#include "ConvergentUnroll/Support/Markers.h"
#include "ConvergentUnroll/Transforms/Batching/BatchBuilder.h"
#include "ConvergentUnroll/Transforms/Batching/BatchPlanner.h"
#include "ConvergentUnroll/Transforms/Batching/LoadAhead.h"
#include "ConvergentUnroll/Transforms/Batching/MoveLoads.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Passes/PassBuilder.h"
#include <deque>

using namespace llvm;
using namespace convergent_unroll;

namespace {

/// Puts the caller's alias analysis into an analysis manager.
struct CallersAA : AnalysisInfoMixin<CallersAA> {
  struct Result : AAResultBase {
    AAResults &AA;
    explicit Result(AAResults &AA) : AA(AA) {}

    // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method): as LLVM's
    AliasResult alias(const MemoryLocation &A, const MemoryLocation &B,
                      AAQueryInfo &, const Instruction *) {
      return AA.alias(A, B);
    }
  };
  Result run(Function &, FunctionAnalysisManager &) { return Result(AA); }

  static inline AnalysisKey Key;
  AAResults &AA;
};

/// LoadMotion needs an analysis manager, which a BatchContext lacks.
struct ContextFacts {
  ContextFacts(Function &F, BatchContext &Context,
               const Loop *Repeated = nullptr)
      : Motion(F, addAnalyses(FAM, Context.AA), Context.Ops,
               WriteEffects(Context.Ops.getTarget(F)), Repeated) {
    Motion.Published = Context.Published;
  }

  static FunctionAnalysisManager &addAnalyses(FunctionAnalysisManager &FAM,
                                              AAResults &AA) {
    AAManager Only;
    Only.registerFunctionAnalysis<CallersAA>();
    FAM.registerPass([&] { return Only; });
    FAM.registerPass([&] { return CallersAA{{}, AA}; });
    PassBuilder().registerFunctionAnalyses(FAM);
    return FAM;
  }

  FunctionAnalysisManager FAM;
  MotionFacts Motion;
};

} // namespace

/// Such a load looks unconditional, and must not move again.
static bool awaitsGuard(const Instruction *I, const BatchContext &Context) {
  return any_of(Context.Guarded, [&](const GuardedLoads &Group) {
    return is_contained(Group.Loads, I);
  });
}

static std::optional<Hindrance> toHindrance(std::optional<Obstacle> Why) {
  if (!Why)
    return std::nullopt;
  switch (Why->What) {
  case Obstacle::Alias:
    return Hindrance{Hindrance::Alias, Why->Culprit};
  case Obstacle::Barrier:
  case Obstacle::OutsideWriter:
  case Obstacle::Caller:
  case Obstacle::Clock:
    return Hindrance{Hindrance::Publication, Why->Culprit};
  case Obstacle::Address:
  case Obstacle::Nested:
    return Hindrance{Hindrance::Address, Why->Culprit};
  case Obstacle::Exit:
    return Hindrance{Hindrance::Exit, Why->Culprit};
  case Obstacle::Registers:
    return Hindrance{Hindrance::Registers, Why->Culprit};
  }
  llvm_unreachable("covered switch");
}

/// Gives an instruction before which moved ones can go.
static Instruction *addPlaceholder(Instruction &Before) {
  return IRBuilder<>(&Before).Insert(
      new FreezeInst(ConstantInt::getTrue(Before.getContext())));
}

/// The caller may be walking the blocks, so none is split: the conditions of
/// loads are left in \p Context.
static void moveUp(ArrayRef<Move> Moves, Instruction &Point,
                   BatchContext &Context) {
  IRBuilder<> Builder(&Point);
  for (Move M : Moves) {
    if (M.What == Move::Load && !M.Path.empty()) {
      Value *All = nullptr;
      for (auto [Branch, Holds] : std::exchange(M.Path, {})) {
        Value *Taken = cast<BranchInst>(Branch.first)->getCondition();
        Taken = Holds ? Taken : Builder.CreateNot(Taken);
        // A later condition may be poison where an earlier one fails.
        All = All ? Builder.CreateLogicalAnd(All, Taken) : Taken;
      }
      Context.Guarded.push_back({{cast<LoadInst>(M.Subject.first)},
                                 Builder.Insert(new FreezeInst(All))});
    }
    BatchPlan One;
    One.Batches.push_back({{&Point, 0}, {M}});
    moveLoads(
        One, [](Instance I) { return I.first; },
        const_cast<LoopInfo &>(Context.LI));
  }
}

void convergent_unroll::emitGuardedLoads(const GuardedLoads &Group) {
  emitConditionalLoads({{Group.Loads.begin(), Group.Loads.end()}, Group.Guard},
                       /*LI=*/nullptr);
}

struct Batch::State {
  State(Instruction &Start, BatchContext &Context)
      : Context(Context), Point(addPlaceholder(Start)),
        Facts(*Start.getFunction(), Context),
        Builder({Point, 0}, /*Repeated=*/nullptr, Context.LI, Context.Ops,
                Facts.Motion) {}

  BatchContext &Context;
  Instruction *Point;
  ContextFacts Facts;
  BatchBuilder Builder;
  /// The builder points into this.
  std::deque<CodeStep> Passed;
};

Batch::Batch(Instruction &Start, BatchContext &Context)
    : Own(std::make_unique<State>(Start, Context)) {}

Batch::~Batch() { Own->Point->eraseFromParent(); }

void Batch::pass(Instruction &I, const Operation &Op, bool Certain) {
  Certain &= !awaitsGuard(&I, Own->Context);
  Own->Passed.push_back(
      {Certain ? CodeStep::Always : CodeStep::Sometimes, &I, Op});
  Own->Builder.pass(Own->Passed.back(), 0, Certain);
}

std::optional<Hindrance> Batch::take(LoadInst &Load, ArrayRef<PathStep> Path) {
  if (awaitsGuard(&Load, Own->Context))
    return Hindrance{Hindrance::Address};
  SmallVector<Turn> Turns;
  for (auto [Branch, Holds] : Path)
    Turns.push_back({{const_cast<BranchInst *>(Branch), 0}, Holds});
  CodeStep Step{Path.empty() ? CodeStep::Always : CodeStep::OnPath, &Load,
                Own->Context.Ops.describe(Load)};
  Own->Facts.Motion.Published = Own->Context.Published;
  std::optional<Obstacle> Why = Own->Builder.take(Step, 0, Turns);
  moveUp(std::exchange(Own->Builder.Batch.Moves, {}), *Own->Point,
         Own->Context);
  return toHindrance(Why);
}

bool Batch::isKnownWithoutLoads(Value *V) {
  return Own->Builder.isKnownWithoutLoads({V, 0});
}

bool Batch::overlaps() const { return Own->Builder.overlaps(); }

/// Outside a loop's copies the planner takes the marked loads, so the wanted
/// ones are marked while it runs.
static BatchPlan planWanted(BasicBlock &First, BasicBlock &Last,
                            unsigned Budget, BatchWalk::LoadFilter Wanted,
                            BatchContext &Context) {
  ContextFacts Facts(*First.getParent(), Context);
  std::vector<CodeStep> Steps = listSteps(First, Last, Context.Ops, Facts.FAM);
  MDNode *Mark = MDNode::getDistinct(First.getContext(), {});
  SmallVector<std::pair<Instruction *, MDNode *>> OldMarks;
  for (CodeStep &Step : Steps) {
    if (Step.What != CodeStep::Always && Step.What != CodeStep::OnPath)
      continue;
    if (awaitsGuard(Step.I, Context)) {
      Step.What = CodeStep::Sometimes;
      continue;
    }
    bool IsWanted = isa<LoadInst>(Step.I) && Wanted(*cast<LoadInst>(Step.I));
    OldMarks.emplace_back(Step.I, Step.I->getMetadata(marker::FromLoop));
    Step.I->setMetadata(marker::FromLoop, IsWanted ? Mark : nullptr);
  }
  BatchPlan Plan = planBatches({Steps, {RegisterBudget::Useful, Budget}},
                               Context.LI, Context.Ops, Facts.Motion);
  for (auto [I, OldMark] : OldMarks)
    I->setMetadata(marker::FromLoop, OldMark);
  return Plan;
}

BatchOutcome BatchWalk::run(BasicBlock &First, BasicBlock &Last) {
  BatchPlan Plan = planWanted(First, Last, Budget, Wanted, Context);
  BatchOutcome Outcome;
  Outcome.Loads = Plan.Loads.size();
  Outcome.Batches = Plan.Batches.size();
  for (const LoadVerdict &Verdict : Plan.Loads) {
    Outcome.Batched += Verdict.Batch.has_value();
    if (!Outcome.FirstHindrance)
      Outcome.FirstHindrance = toHindrance(Verdict.Hindered);
  }
  if (!Plan.Batches.empty())
    for (const Move &M : Plan.Batches.front().Moves)
      if (M.What == Move::Load && M.Path.empty())
        Outcome.Unconditional.push_back(cast<LoadInst>(M.Subject.first));

  for (const LoadBatch &Each : Plan.Batches) {
    Value *Where = Each.Point.first;
    Instruction *Point = addPlaceholder(
        isa<BasicBlock>(Where) ? *cast<BasicBlock>(Where)->getTerminator()
                               : *cast<Instruction>(Where));
    moveUp(Each.Moves, *Point, Context);
    Point->eraseFromParent();
  }
  return Outcome;
}

bool convergent_unroll::loadAhead(Loop &L, ArrayRef<LoadInst *> Loads,
                                  BatchContext &Context) {
  BasicBlock *Latch = L.getLoopLatch();
  if (Loads.empty() || !L.getLoopPreheader() || !Latch ||
      L.getExitingBlock() != Latch || !isa<BranchInst>(Latch->getTerminator()))
    return false;
  // The batch counts as filling no registers: those are the caller's concern.
  BatchPlan Plan;
  Plan.Batches.push_back({{Loads.front(), 0}});
  for (LoadInst *Load : Loads) {
    if (awaitsGuard(Load, Context))
      return false;
    Plan.Loads.push_back({{Load, 0}, /*Registers=*/0, /*Batch=*/0});
  }
  Function &F = *Latch->getParent();
  ContextFacts Facts(F, Context, &L);
  if (!shouldLoadAhead(L, Plan,
                       cast<BranchInst>(Latch->getTerminator())->getCondition(),
                       Context.Ops, Facts.Motion))
    return false;
  Context.SE.forgetLoop(&L);
  loadAhead(L, SmallVector<Instruction *>(Loads.begin(), Loads.end()),
            const_cast<LoopInfo &>(Context.LI));
  const_cast<DominatorTree &>(Context.DT).recalculate(F);
  return true;
}
