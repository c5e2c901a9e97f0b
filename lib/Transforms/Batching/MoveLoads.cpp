//===- MoveLoads.cpp - Carries out a batch plan ---------------------------===//

#include "ConvergentUnroll/Transforms/Batching/MoveLoads.h"
#include "ConvergentUnroll/Transforms/Batching/ConditionalLoads.h"
#include "ConvergentUnroll/Transforms/Batching/SplitCopy.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace convergent_unroll;

#define DEBUG_TYPE "convergent-unroll"
STATISTIC(NumLoadsBatched, "Loads issued together with others");

/// Gives \p Division some result wherever it had none. A loop-invariant divisor
/// stays so, which back ends gain much by.
static void makeTotal(Instruction &Division) {
  IRBuilder<> Builder(&Division);
  Type *Ty = Division.getType();
  Value *Divisor = Builder.CreateFreeze(Division.getOperand(1));
  Division.setOperand(1,
                      Builder.CreateBinaryIntrinsic(Intrinsic::umax, Divisor,
                                                    ConstantInt::get(Ty, 1)));
  if (Division.getOpcode() == Instruction::UDiv ||
      Division.getOpcode() == Instruction::URem)
    return;
  Value *Dividend = Builder.CreateFreeze(Division.getOperand(0));
  Value *IsLeast = Builder.CreateICmpEQ(
      Dividend, ConstantInt::get(
                    Ty, APInt::getSignedMinValue(Ty->getScalarSizeInBits())));
  Value *Negates = Builder.CreateICmpEQ(Divisor, Constant::getAllOnesValue(Ty));
  Division.setOperand(
      0, Builder.CreateSelect(Builder.CreateAnd(IsLeast, Negates),
                              Constant::getNullValue(Ty), Dividend));
}

namespace {

/// Brings one batch's instructions to its point.
class LoadMover {
public:
  LoadMover(Value &Where, function_ref<Value *(Instance)> Find,
            SmallVectorImpl<ConditionalLoads> &Conditional);
  LoadMover(const LoadMover &) = delete;
  LoadMover &operator=(const LoadMover &) = delete;
  ~LoadMover() { Point->eraseFromParent(); }

  /// Gives the instruction at the point.
  Instruction *move(const Move &M);

private:
  void moveUp(Instruction &I) {
    I.moveBefore(*Point->getParent(), Point->getIterator());
  }
  Value *getCondition(ArrayRef<Turn> Path);
  void addCondition(Instruction &Load, Value *Condition);

  /// A placeholder, before which the moved instructions go.
  Instruction *Point;
  function_ref<Value *(Instance)> Find;
  SmallVectorImpl<ConditionalLoads> &Conditional;
  /// The condition of each path, by its last turn.
  DenseMap<std::pair<Instance, unsigned>, Value *> Conditions;
  const Value *LastCondition = nullptr;
};

} // namespace

LoadMover::LoadMover(Value &Where, function_ref<Value *(Instance)> Find,
                     SmallVectorImpl<ConditionalLoads> &Conditional)
    : Find(Find), Conditional(Conditional) {
  auto *Before = isa<BasicBlock>(Where)
                     ? cast<BasicBlock>(Where).getTerminator()
                     : cast<Instruction>(&Where);
  Point = IRBuilder<>(Before).Insert(
      new FreezeInst(ConstantInt::getTrue(Where.getContext())));
}

/// A later condition may be poison where an earlier one fails.
Value *LoadMover::getCondition(ArrayRef<Turn> Path) {
  auto [Branch, Holds] = Path.back();
  if (Value *Known = Conditions.lookup({Branch, Holds}))
    return Known;
  IRBuilder<> Builder(Point);
  Value *Taken = cast<BranchInst>(Find(Branch))->getCondition();
  if (!Holds)
    Taken = Builder.CreateNot(Taken);
  if (Path.size() > 1)
    Taken = Builder.CreateLogicalAnd(getCondition(Path.drop_back()), Taken);
  return Conditions[{Branch, Holds}] = Taken;
}

/// Loads under one condition share a branch, or they could not become a vector.
void LoadMover::addCondition(Instruction &Load, Value *Condition) {
  auto IsInUse = [&](const Instruction *Earlier) {
    return any_of(Earlier->users(), [&](const User *U) {
      const auto *I = cast<Instruction>(U);
      return I == &Load ||
             (I->getParent() == Point->getParent() && I->comesBefore(Point));
    });
  };
  if (Condition != LastCondition || any_of(Conditional.back().Loads, IsInUse))
    Conditional.push_back(
        {{}, new FreezeInst(Condition, "", Point->getIterator())});
  LastCondition = Condition;
  // They must stay adjacent, so they go after the new load's address.
  for (Instruction *Earlier : Conditional.back().Loads)
    moveUp(*Earlier);
  Conditional.back().Loads.push_back(&Load);
}

Instruction *LoadMover::move(const Move &M) {
  auto *I = cast<Instruction>(Find(M.Subject));
  if (M.What == Move::Choice) {
    auto [Branch, FirstIfTrue] = M.Path.front();
    Instruction *Select = SelectInst::Create(
        cast<BranchInst>(Find(Branch))->getCondition(),
        I->getOperand(!FirstIfTrue), I->getOperand(FirstIfTrue), "",
        Point->getIterator());
    I->replaceAllUsesWith(Select);
    I->eraseFromParent();
    return Select;
  }
  if (auto *Copy = dyn_cast<MemCpyInst>(I))
    I = splitCopy(*Copy);
  if (!M.Path.empty())
    addCondition(*I, getCondition(M.Path));
  moveUp(*I);
  if (M.What == Move::Speculated) {
    if (I->isIntDivRem() && !isSafeToSpeculativelyExecute(I))
      makeTotal(*I);
    I->dropUBImplyingAttrsAndMetadata();
    I->updateLocationAfterHoist();
  }
  return I;
}

SmallVector<Instruction *> convergent_unroll::moveLoads(
    const BatchPlan &Plan, function_ref<Value *(Instance)> Find, LoopInfo &LI) {
  SmallVector<Instruction *> Loads;
  SmallVector<ConditionalLoads> Conditional;
  for (const LoadBatch &Batch : Plan.Batches) {
    LoadMover Mover(*Find(Batch.Point), Find, Conditional);
    for (const Move &M : Batch.Moves)
      if (Instruction *Moved = Mover.move(M); M.What == Move::Load)
        Loads.push_back(Moved);
  }
  // Splitting blocks any sooner would move the ends of those that are points.
  for (const ConditionalLoads &Group : Conditional)
    emitConditionalLoads(Group, &LI);
  NumLoadsBatched += Loads.size();
  return Loads;
}
