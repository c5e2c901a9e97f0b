//===- BatchPlanner.cpp - Plans which loads go together -------------------===//

#include "ConvergentUnroll/Plan/Batching/BatchPlanner.h"
#include "ConvergentUnroll/Cost/PeakRegisters.h"
#include "ConvergentUnroll/Plan/Batching/BatchBuilder.h"
#include "ConvergentUnroll/Support/Markers.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Support/CommandLine.h"

using namespace llvm;
using namespace convergent_unroll;

static cl::opt<unsigned> MaxBatchRegisters(
    "convergent-unroll-max-batch-registers", cl::Hidden, cl::init(32),
    cl::desc("The registers beyond which a batch hides no further latency"));

static unsigned getLoadedRegisters(const Instruction &Load) {
  return isa<MemCpyInst>(Load) ? VectorCopyBytes / 4 : getRegisterCount(Load);
}

unsigned convergent_unroll::countLoadedRegisters(const Loop &L,
                                                 OperationInfo &Ops) {
  unsigned Registers = 0;
  for (const BasicBlock *BB : L.blocks())
    for (const Instruction &I : *BB)
      if (isGlobalLoad(I, Ops.describe(I), Ops.getTarget(*I.getFunction())))
        Registers += getLoadedRegisters(I);
  return Registers;
}

RegisterBudget convergent_unroll::getBatchBudget(Function &F, const Loop *L,
                                                 Restraint Held,
                                                 ModuleFacts &Facts) {
  if (Held >= Restraint::NothingOptional)
    return {Held == Restraint::Unchecked ? RegisterBudget::Unchecked
                                         : RegisterBudget::BackEnd};
  const Target &T = Facts.Ops.getTarget(F);
  // The loop's peak holds one iteration's loads, which join the batch.
  unsigned Peak = L ? getPeakRegisters(F, Facts.FAM).inLoop(*L) : 0;
  unsigned Loaded = L ? countLoadedRegisters(*L, Facts.Ops) : 0;
  unsigned Needed = BackEndRegisters + Peak - std::min(Peak / 2, Loaded);
  unsigned Available = T.getRegisterBudget().value_or(UINT_MAX);
  if (Available >= Needed + MaxBatchRegisters)
    return {RegisterBudget::Useful, MaxBatchRegisters};
  return {T.hasLaunchBounds() ? RegisterBudget::LaunchBounds
                              : RegisterBudget::LargestBlock,
          Available - std::min(Available, Needed)};
}

namespace {

/// Goes through the copies, and offers their loads to one batch after another.
class BatchPlanner {
public:
  BatchPlanner(const BatchRequest &Request, const LoopInfo &LI,
               OperationInfo &Ops, MotionFacts &Facts)
      : Request(Request), LI(LI), Ops(Ops), Facts(Facts) {}

  BatchPlan run();

private:
  void visit(const CodeStep &Step);
  void visitExit(const CodeStep &Step);
  const MDNode *getSourceLoop(const CodeStep &Load) const;
  bool needsVerdict(const CodeStep &Step) const;
  void findWantedLoads();
  bool offer(const CodeStep &Step);
  void startBatch(Value *Point);
  void endBatch(std::optional<Obstacle> Why);

  const BatchRequest &Request;
  const LoopInfo &LI;
  OperationInfo &Ops;
  MotionFacts &Facts;

  SmallPtrSet<const CodeStep *, 16> Wanted;
  /// The loads of two completely unrolled loops do not share a batch.
  SmallPtrSet<const CodeStep *, 4> LastOfSourceLoop;

  BatchPlan Plan;
  unsigned Copy = 0;
  std::optional<BatchBuilder> Current;
  /// The positions in Plan.Loads of the loads in the current batch.
  SmallVector<size_t> Taken;
  /// The exits that have been passed since the batch began.
  SmallVector<Turn> Exits;
  /// Why the last batch ended, which becomes the obstacle of the next load.
  std::optional<Obstacle> LastEnd;
};

} // namespace

void BatchPlanner::startBatch(Value *Point) {
  Current.emplace(Instance{Point, Copy}, Request.Repeated, LI, Ops, Facts);
  Exits.clear();
}

void BatchPlanner::endBatch(std::optional<Obstacle> Why) {
  if (!Taken.empty())
    LastEnd = Why;
  // Nothing moves unless that lets two loads overlap.
  if (Current && Current->overlaps()) {
    for (size_t Position : Taken)
      Plan.Loads[Position].Batch = Plan.Batches.size();
    Plan.Batches.push_back(std::move(Current->Batch));
  } else if (Taken.size() > 1) {
    Plan.Loads[Taken[1]].Hindered = Obstacle{Obstacle::Address};
  }
  Current.reset();
  Taken.clear();
}

bool BatchPlanner::offer(const CodeStep &Step) {
  LoadVerdict Verdict{{Step.I, Copy}, getLoadedRegisters(*Step.I)};
  Verdict.FromLoop = getSourceLoop(Step);
  unsigned Budget = Request.Budget.Registers;
  if ((Current ? Current->Batch.Registers : 0) + Verdict.Registers > Budget)
    endBatch(LastEnd = Obstacle{Obstacle::Registers});
  // The first load of a batch need not move.
  if (Step.What == CodeStep::Always && Taken.empty() &&
      Verdict.Registers <= Budget)
    startBatch(Step.I);

  SmallVector<Turn> Path(Exits);
  for (auto [Branch, Holds] : Step.Path)
    Path.push_back({{Branch, Copy}, Holds});
  std::optional<Obstacle> Why =
      Current ? Current->take(Step, Copy, Path) : std::nullopt;
  Verdict.Hindered = LastEnd ? LastEnd : Why;
  Plan.Loads.push_back(Verdict);
  if (!Current || Why)
    return false;
  LastEnd.reset();
  Taken.push_back(Plan.Loads.size() - 1);
  Current->Batch.Registers += Verdict.Registers;
  return true;
}

/// Later loads become conditional, unless the exit waits for earlier ones.
void BatchPlanner::visitExit(const CodeStep &Step) {
  auto &Branch = *cast<BranchInst>(Step.I);
  if (Request.KeepsExit && !Request.KeepsExit(Branch, Copy))
    return;
  if (Current && Current->isKnownWithoutLoads({Branch.getCondition(), Copy}))
    Exits.push_back({{&Branch, Copy}, Step.StaysIf});
  else
    endBatch(Obstacle{Obstacle::Exit});
}

const MDNode *BatchPlanner::getSourceLoop(const CodeStep &Load) const {
  return Request.Repeated ? nullptr : Load.I->getMetadata(marker::FromLoop);
}

bool BatchPlanner::needsVerdict(const CodeStep &Step) const {
  return (Request.Repeated || getSourceLoop(Step)) &&
         isGlobalLoad(*Step.I, Step.Op, Ops.getTarget(*Step.I->getFunction()));
}

void BatchPlanner::findWantedLoads() {
  const CodeStep *Previous = nullptr;
  for (const CodeStep &Step : Request.Steps) {
    if ((Step.What != CodeStep::Always && Step.What != CodeStep::OnPath) ||
        !needsVerdict(Step))
      continue;
    Wanted.insert(&Step);
    if (Previous && getSourceLoop(*Previous) != getSourceLoop(Step))
      LastOfSourceLoop.insert(Previous);
    Previous = &Step;
  }
}

void BatchPlanner::visit(const CodeStep &Step) {
  if (Step.What == CodeStep::MayNotContinue)
    return endBatch(Obstacle{Obstacle::Exit, Step.I});
  if (Step.What == CodeStep::Exit)
    return visitExit(Step);
  // A completely unrolled loop that lies in an inner loop is planned with that.
  if (Step.What == CodeStep::Sometimes && Request.Repeated &&
      needsVerdict(Step))
    Plan.Loads.push_back({{Step.I, Copy},
                          getLoadedRegisters(*Step.I),
                          std::nullopt,
                          Obstacle{Obstacle::Nested}});
  bool Moves = Wanted.contains(&Step) && offer(Step);
  if (LastOfSourceLoop.contains(&Step)) {
    endBatch(std::nullopt);
    LastEnd.reset();
  }
  // Of a memcpy, the store stays.
  if (Moves && !isa<MemCpyInst>(Step.I))
    return;
  // The first load may be behind this branch.
  bool IsAlways = Step.What == CodeStep::Always;
  if (IsAlways && Taken.empty() && isa<BranchInst>(Step.I))
    startBatch(Step.I->getParent());
  if (Current)
    Current->pass(Step, Copy, /*Certain=*/IsAlways && Exits.empty());
}

BatchPlan BatchPlanner::run() {
  Plan.Budget = Request.Budget;
  findWantedLoads();
  for (Copy = 0; Copy != Request.Copies; ++Copy)
    for (const CodeStep &Step : Request.Steps)
      visit(Step);
  endBatch(std::nullopt);
  return std::move(Plan);
}

BatchPlan convergent_unroll::planBatches(const BatchRequest &Request,
                                         const LoopInfo &LI, OperationInfo &Ops,
                                         MotionFacts &Facts) {
  assert((Request.Repeated || Request.Copies == 1) && "only a loop has copies");
  return BatchPlanner(Request, LI, Ops, Facts).run();
}
