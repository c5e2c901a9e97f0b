//===- BatchBuilder.cpp - Decides what joins one batch --------------------===//

#include "ConvergentUnroll/Plan/Batching/BatchBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace convergent_unroll;

static cl::opt<unsigned>
    MaxSlice("convergent-unroll-max-slice", cl::Hidden, cl::init(48),
             cl::desc("The most instructions that may move with one load"));

/// A shuffle waits for its partners, who may be waiting for anything that this
/// thread does, such as an arrival at an mbarrier. It may also serve as a
/// barrier between one lane's store and another's load.
static bool mayShufflePass(const Instruction &I, const Operation &Op,
                           const LoadMotion &Motion) {
  if (Op.Ties != Scope::Thread || Op.Publishes != Publication::None)
    return false;
  if (getPlainRead(I, Op) || getPlainWrite(I, Op))
    return Motion.isUnshared(I, Op);
  const auto *Call = dyn_cast<IntrinsicInst>(&I);
  return (Op.Memory == Writes::Nothing && !I.mayHaveSideEffects()) ||
         (Call && Call->isAssumeLikeIntrinsic());
}

void BatchBuilder::pass(const CodeStep &Step, unsigned Copy, bool Certain) {
  Passed[{Step.I, Copy}] = {&Step, Certain};
  Motion.pass(*Step.I, Step.Op, Copy);
  if (!mayShufflePass(*Step.I, Step.Op, Motion))
    Observable.push_back({Step.I, Copy});
}

/// In a later copy, a phi of the header is what the copy before hands on.
Instance BatchBuilder::resolve(Value *V, unsigned Copy) const {
  for (; Copy && isa<PHINode>(V) &&
         cast<PHINode>(V)->getParent() == Repeated->getHeader();
       --Copy)
    V = cast<PHINode>(V)->getIncomingValueForBlock(Repeated->getLoopLatch());
  return {V, Copy};
}

SmallVector<Instance> BatchBuilder::getInputs(const Move &M) const {
  SmallVector<Instance> Inputs;
  auto Add = [&](Value *V, unsigned Copy) {
    Inputs.push_back(resolve(V, Copy));
  };
  auto [Subject, Copy] = M.Subject;
  if (M.What != Move::Choice)
    for (const Turn &T : M.Path)
      Add(cast<BranchInst>(T.Branch.first)->getCondition(), T.Branch.second);
  if (auto *Vector = dyn_cast<MemCpyInst>(Subject))
    Add(Vector->getRawSource(), Copy);
  else
    for (Value *Operand : cast<Instruction>(Subject)->operands())
      Add(Operand, Copy);
  if (M.What == Move::Choice)
    Add(cast<BranchInst>(M.Path.front().Branch.first)->getCondition(), Copy);
  return Inputs;
}

/// How \p I could run at the point, given its operands.
std::optional<Move> BatchBuilder::findMove(Instance I, PassedStep Passed) {
  const CodeStep &Step = *Passed.Step;
  const Loop *Home =
      LI.getLoopFor(isa<BasicBlock>(Batch.Point.first)
                        ? cast<BasicBlock>(Batch.Point.first)
                        : cast<Instruction>(Batch.Point.first)->getParent());
  if (LI.getLoopFor(Step.I->getParent()) != Home)
    return std::nullopt;
  if (auto *Phi = dyn_cast<PHINode>(Step.I)) {
    BasicBlock *IfTrue = nullptr, *IfFalse = nullptr;
    BranchInst *Choice = GetIfCondition(Phi->getParent(), IfTrue, IfFalse);
    if (!Choice || LI.getLoopFor(Choice->getParent()) != Home ||
        LI.isLoopHeader(Phi->getParent()))
      return std::nullopt;
    return Move{Move::Choice,
                I,
                {{{Choice, I.second}, Phi->getIncomingBlock(0) == IfTrue}}};
  }
  bool CanMove = false;
  if (Step.Op.IsShuffle)
    CanMove = Passed.Certain && !cast<CallBase>(Step.I)->hasOperandBundles();
  else if (getPlainRead(*Step.I, Step.Op))
    CanMove =
        Passed.Certain && !Motion.findObstacle(*Step.I, Step.Op, I.second);
  else
    CanMove = Ops.isSpeculatable(*Step.I) || Step.I->isIntDivRem();
  if (!CanMove)
    return std::nullopt;
  return Move{Passed.Certain ? Move::Certain : Move::Speculated, I};
}

/// Adds to \p Needed, operands first, what must move for \p V to be available.
bool BatchBuilder::collect(Instance V, Slice &Needed, unsigned Depth) {
  auto Found = Passed.find(V);
  if (Found == Passed.end() || Needed.contains(V))
    return true;
  std::optional<Move> M = findMove(V, Found->second);
  if (!M || Needed.size() + Depth > MaxSlice)
    return false;
  auto Collect = [&](Instance Input) {
    return collect(Input, Needed, Depth + 1);
  };
  if (!all_of(getInputs(*M), Collect))
    return false;
  // A partner that is not in this copy still expects the original order, so all
  // that comes before a shuffle must be shuffles that move too.
  if (Found->second.Step->Op.IsShuffle)
    for (Instance Earlier : Observable) {
      if (Earlier == V)
        break;
      if (!Passed.at(Earlier).Step->Op.IsShuffle || !Collect(Earlier))
        return false;
    }
  Needed.insert({V, std::move(*M)});
  return true;
}

unsigned BatchBuilder::countWaits(const Move &M) const {
  unsigned Most = 0;
  for (Instance Input : getInputs(M))
    Most = std::max(Most, Waits.lookup(Input));
  const auto &I = *cast<Instruction>(M.Subject.first);
  return Most +
         isGlobalLoad(I, Ops.describe(I), Ops.getTarget(*I.getFunction()));
}

bool BatchBuilder::isKnownWithoutLoads(Instance V) {
  V = resolve(V.first, V.second);
  Slice Needed;
  return !Waits.lookup(V) && collect(V, Needed) &&
         none_of(Needed,
                 [&](const auto &Entry) { return countWaits(Entry.second); });
}

std::optional<Obstacle> BatchBuilder::take(const CodeStep &Step, unsigned Copy,
                                           ArrayRef<Turn> Path) {
  if (std::optional<Obstacle> InTheWay =
          Motion.findObstacle(*Step.I, Step.Op, Copy))
    return InTheWay;
  Move Load{Move::Load, {Step.I, Copy}, SmallVector<Turn, 0>(Path)};
  Slice Needed;
  if (!all_of(getInputs(Load), [&](Instance V) { return collect(V, Needed); }))
    return Obstacle{Obstacle::Address};

  Needed.insert({Load.Subject, Load});
  for (const auto &[Subject, M] : Needed) {
    unsigned Round = countWaits(M);
    Waits[Subject] = Round;
    if (Passed.erase(Subject))
      erase(Observable, Subject);
    Batch.Moves.push_back(M);
  }
  Overlaps |= !Rounds.insert(Waits[Load.Subject]).second;
  return std::nullopt;
}
