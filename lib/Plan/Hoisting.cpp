//===- Hoisting.cpp - Takes bounds and steps out of loops -----------------===//

#include "ConvergentUnroll/Plan/Hoisting.h"
#include "ConvergentUnroll/Analysis/Motion/LoadedBounds.h"
#include "ConvergentUnroll/Support/Instructions.h"
#include "ConvergentUnroll/Target/LoadedCoordinate.h"
#include "llvm/Analysis/LoopIterator.h"
#include "llvm/IR/IRBuilder.h"

using namespace llvm;
using namespace convergent_unroll;

static BasicBlock::iterator beforeTerminator(BasicBlock &BB) {
  return BB.getTerminator()->getIterator();
}

void Hoisting::Read::erase() const {
  if (I->getParent())
    I->removeFromParent();
  I->deleteValue();
  if (Declared && Declared->use_empty())
    Declared->eraseFromParent();
}

Hoisting::~Hoisting() {
  for (const Read &Each : reverse(Reads))
    if (!Each.I->getParent())
      Each.erase();
}

// A trial takes debug records along, so that undoing it restores their order.
void Hoisting::tryMove(Instruction &I, const Loop &L, bool IsSpeculated) {
  Moves.push_back({&I, &L, I.getNextNode(), IsSpeculated});
  BasicBlock &Preheader = *L.getLoopPreheader();
  I.moveBeforePreserving(Preheader, beforeTerminator(Preheader));
}

void Hoisting::Move::undo() const {
  I->moveBeforePreserving(*Next->getParent(), Next->getIterator());
}

bool Hoisting::tryBuiltIns(Loop &L, LoopInfo &LI, OperationInfo &Ops) {
  LoopBlocksRPO Order(&L);
  Order.perform(&LI);
  SmallPtrSet<const Value *, 8> Moved;
  for (BasicBlock *BB : Order) {
    for (Instruction &I : make_early_inc_range(*BB)) {
      bool WasStuck = isConvergentCall(I) ||
                      any_of(I.operands(),
                             [&](const Value *V) { return Moved.contains(V); });
      // AMDGPU loads its block size, and LICM does not know that it always may.
      bool IsWanted =
          getLoadedCoordinate(I) || (WasStuck && Ops.isSpeculatable(I));
      if (!IsWanted || !L.hasLoopInvariantOperands(&I))
        continue;
      tryMove(I, L, /*IsSpeculated=*/true);
      Moved.insert(&I);
    }
  }
  return !Moved.empty();
}

void Hoisting::tryBound(const Loop &L, ArrayRef<Instruction *> Bound) {
  for (Instruction *I : Bound)
    tryMove(*I, L, /*IsSpeculated=*/false);
}

Value *Hoisting::readCoordinate(const Loop &L, Coordinate Which,
                                const Target &T) {
  BasicBlock *Preheader = L.getLoopPreheader();
  Module &M = *Preheader->getModule();
  const Function *Last = &M.getFunctionList().back();
  IRBuilder<ConstantFolder, IRBuilderCallbackInserter> Builder(
      Preheader->getContext(), ConstantFolder(),
      IRBuilderCallbackInserter([&](Instruction *I) {
        Function *Newest = &M.getFunctionList().back();
        bool IsNew = std::exchange(Last, Newest) != Newest;
        Reads.push_back({I, Preheader, IsNew ? Newest : nullptr});
      }));
  Builder.SetInsertPoint(Preheader->getTerminator());
  Builder.SetCurrentDebugLocation(L.getStartLoc());
  return T.emitCoordinate(Builder, Which);
}

bool Hoisting::cancel(function_ref<bool(const Loop &)> StaysRolled) {
  auto IsCancelled = [&](const Move &M) {
    return StaysRolled(*M.OutOf->getOutermostLoop());
  };
  if (none_of(Moves, IsCancelled))
    return false;
  eraseUnusedReads();
  // Backwards, so that the instruction that followed is in its old place again.
  for (const Move &M : reverse(Moves))
    if (IsCancelled(M))
      M.undo();
  erase_if(Moves, IsCancelled);
  return true;
}

void Hoisting::undo() {
  for (const Read &Each : Reads)
    Each.I->removeFromParent();
  for (const Move &M : reverse(Moves))
    M.undo();
}

void Hoisting::commit() {
  for (const Move &M : std::exchange(Moves, {})) {
    BasicBlock &Preheader = *M.OutOf->getLoopPreheader();
    M.I->moveBefore(Preheader, beforeTerminator(Preheader));
    M.I->updateLocationAfterHoist();
    if (M.IsSpeculated)
      M.I->dropUBImplyingAttrsAndMetadata();
  }
  for (const Read &Each : Reads)
    if (!Each.I->getParent())
      Each.I->insertInto(Each.Preheader, beforeTerminator(*Each.Preheader));
}

void Hoisting::eraseUnusedReads() {
  for (const Read &Each : reverse(Reads))
    if (Each.I->use_empty())
      Each.erase();
  Reads.clear();
}

void Hoisting::print(raw_ostream &OS) const {
  for (const Move &M : Moves)
    OS << "  out of %" << M.OutOf->getName() << " goes:" << *M.I << '\n';
}

std::vector<Hoisting> convergent_unroll::tryHoisting(
    ArrayRef<Function *> Functions, function_ref<bool(const Loop &)> IsWanted,
    OperationInfo &Ops, FunctionAnalysisManager &FAM) {
  auto FindLoops = [&](Function &F) {
    auto Loops = FAM.getResult<LoopAnalysis>(F).getLoopsInPreorder();
    erase_if(Loops, [&](Loop *L) {
      return !L->isLoopSimplifyForm() || !IsWanted(*L);
    });
    return Loops;
  };
  const auto KeepsBlocks = PreservedAnalyses::allInSet<CFGAnalyses>();
  std::vector<Hoisting> Records(Functions.size());
  for (auto [F, Record] : zip_equal(Functions, Records)) {
    bool Changed = false;
    auto Loops = FindLoops(*F);
    for (Loop *L : reverse(Loops))
      Changed |= Record.tryBuiltIns(*L, FAM.getResult<LoopAnalysis>(*F), Ops);
    if (Changed)
      FAM.invalidate(*F, KeepsBlocks);
  }

  // What is known of one function can rest on another, so find all, then move.
  UniformityCache Uniform(FAM, Ops);
  SmallVector<std::tuple<Hoisting *, const Loop *, LoadedBounds::Slice>> Bounds;
  for (auto [F, Record] : zip_equal(Functions, Records)) {
    LoadedBounds Finder(*F, Ops, Uniform, FAM);
    for (Loop *L : FindLoops(*F))
      if (LoadedBounds::Slice Bound = Finder.find(*L); !Bound.empty())
        Bounds.emplace_back(&Record, L, std::move(Bound));
  }
  for (const auto &[Record, L, Bound] : Bounds) {
    Record->tryBound(*L, Bound.getArrayRef());
    FAM.invalidate(*L->getHeader()->getParent(), KeepsBlocks);
  }
  return Records;
}
