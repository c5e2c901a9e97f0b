//===- Rewrite.cpp - Carries out a function's plans -----------------------===//
//
// Hoists and guards come first, while the plans' expressions still describe the
// code. Then each loop is finished before the one around it copies it. Nothing
// is simplified until the end, so what a plan points to is still there when its
// turn comes.
//
//===----------------------------------------------------------------------===//

#include "ConvergentUnroll/Transforms/Unroll/Rewrite.h"
#include "ConvergentUnroll/Plan/LoopMetadata.h"
#include "ConvergentUnroll/Support/Markers.h"
#include "ConvergentUnroll/Transforms/Batching/LoadAhead.h"
#include "ConvergentUnroll/Transforms/Batching/MoveLoads.h"
#include "ConvergentUnroll/Transforms/Ivdep/CopyMarks.h"
#include "ConvergentUnroll/Transforms/Registers/RemainderPointers.h"
#include "ConvergentUnroll/Transforms/Unroll/CompleteUnroll.h"
#include "ConvergentUnroll/Transforms/Unroll/Copies.h"
#include "ConvergentUnroll/Transforms/Unroll/MainLoop.h"
#include "ConvergentUnroll/Transforms/Unroll/Protections.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/LoopUtils.h"
#include "llvm/Transforms/Utils/UnrollLoop.h"

using namespace llvm;
using namespace convergent_unroll;

#define DEBUG_TYPE "convergent-unroll"
STATISTIC(NumExact, "Loops unrolled exactly");
STATISTIC(NumRemainder, "Loops unrolled with a remainder");
STATISTIC(NumExitsKept, "Loops unrolled with their exits kept");

namespace {

class Rewriter {
public:
  Rewriter(Function &F, OperationInfo &Ops, FunctionAnalysisManager &FAM)
      : F(F), Ops(Ops), T(Ops.getTarget(F)), FAM(FAM),
        LI(FAM.getResult<LoopAnalysis>(F)) {}

  void run(FunctionPlan &Plan);

private:
  struct Entry {
    MainGuard Guard;
    SmallVector<PHINode *, 0> Pointers;
  };

  void rewrite(Loop &L, const LoopPlan &Plan);
  void batchUnrolled(const Loop *Home);
  void makeCopies(Loop &L, const LoopPlan &Plan,
                  function_ref<Value *(Value *)> InLoop);
  void simplify();

  Function &F;
  OperationInfo &Ops;
  const Target &T;
  FunctionAnalysisManager &FAM;
  LoopInfo &LI;
  DenseMap<const Loop *, Entry> Entries;
  DenseMap<const Loop *, SmallVector<const BatchPlan *, 1>> UnrolledIn;
};

} // namespace

/// \p InLoop gives what a value that \p Plan names is in \p L.
void Rewriter::makeCopies(Loop &L, const LoopPlan &Plan,
                          function_ref<Value *(Value *)> InLoop) {
  IRBuilder<> Builder(L.getLoopLatch()->getTerminator());
  for (Instruction *Carried : Plan.Pinned)
    T.emitUse(Builder, InLoop(Carried));
  markFinished(L, LLVMLoopUnrollFollowupUnrolled);
  markUnrolled(L);
  if (Plan.letsBackEndUnroll())
    hold(L);

  CopyMarks Marks(L);
  auto KeepsExit = [&](const BranchInst &Exit, unsigned Copy) {
    return Plan.Shape == Form::Remainder ? Copy + 1 == Plan.Count
                                         : Plan.keepsExit(Exit, Copy);
  };
  BodyCopies Copies(L, Plan.Count, KeepsExit, LI);
  Marks.numberInLoop(L, Plan.Count, [&](Instruction &I, unsigned Copy) {
    return cast<Instruction>(Copies.find({&I, Copy}));
  });

  // A move can replace an instruction, and with it what InLoop gives.
  DenseMap<Value *, Value *> Planned;
  auto Note = [&](Instance I) {
    Planned.try_emplace(I.first, InLoop(I.first));
  };
  for (const LoadBatch &Batch : Plan.Loads.Batches) {
    Note(Batch.Point);
    for (const Move &M : Batch.Moves) {
      Note(M.Subject);
      for (const Turn &Each : M.Path)
        Note(Each.Branch);
    }
  }
  SmallVector<Instruction *> Loads = moveLoads(
      Plan.Loads,
      [&](Instance I) { return Copies.find({Planned.at(I.first), I.second}); },
      LI);
  if (Plan.Loads.LoadsAhead)
    loadAhead(L, Loads, LI);
}

void Rewriter::batchUnrolled(const Loop *Home) {
  for (const BatchPlan *Loads : UnrolledIn.lookup(Home))
    moveLoads(*Loads, [](Instance I) { return I.first; }, LI);
}

void Rewriter::rewrite(Loop &L, const LoopPlan &Plan) {
  assert(Plan.Shape != Form::Complete && "those loops are gone by now");
  if (!Plan.unrolls())
    return Plan.Why == Reason(NotWorthIt::CountOfOne) ? markFinished(L)
                                                      : hold(L);
  if (Plan.Shape != Form::Remainder) {
    ++(Plan.Shape == Form::Exact ? NumExact : NumExitsKept);
    return makeCopies(L, Plan, [](Value *V) { return V; });
  }
  ++NumRemainder;
  const Entry &Own = Entries.at(&L);
  ValueToValueMapTy InMain;
  Loop &Main = splitOffMainLoop(L, Plan, Own.Guard, T, LI, InMain);
  if (Plan.LetsLLVMUnrollRemainder) {
    L.setLoopID(withoutRequest(*L.getLoopID()));
  } else {
    markRemainder(L);
    if (Plan.letsBackEndUnroll())
      hold(L);
  }
  makeCopies(Main, Plan, [&](Value *V) -> Value * { return InMain.lookup(V); });
  // Batching erases instructions that are keys of InMain, so it follows the
  // copying. Its plan names the old addresses, so it precedes the new ones.
  batchUnrolled(&L);
  useRemainderPointers(Plan.Pointers, Own.Pointers);
}

/// Joins the copies' blocks, and folds their counters into offsets.
void Rewriter::simplify() {
  for (Loop *L : LI.getLoopsInPreorder()) {
    if (!isMarkedUnrolled(*L))
      continue;
    removeStrayHearts(*L, LI);
    for (BasicBlock *BB : to_vector(L->blocks()))
      if (BasicBlock *Above = BB->getSinglePredecessor();
          Above && LI.getLoopFor(BB) == L && LI.getLoopFor(Above) == L)
        MergeBlockIntoPredecessor(BB, /*DTU=*/nullptr, &LI);
  }
  PreservedAnalyses OnlyLoops;
  OnlyLoops.preserve<LoopAnalysis>();
  FAM.invalidate(F, OnlyLoops);

  auto &DT = FAM.getResult<DominatorTreeAnalysis>(F);
  for (Loop *L : LI.getLoopsInPreorder()) {
    if (isFinished(*L))
      formDedicatedExitBlocks(L, &DT, &LI, /*MSSAU=*/nullptr,
                              /*PreserveLCSSA=*/false);
    if (isMarkedUnrolled(*L))
      simplifyLoopAfterUnroll(L, /*SimplifyIVs=*/false, &LI, /*SE=*/nullptr,
                              &DT, &FAM.getResult<AssumptionAnalysis>(F),
                              &FAM.getResult<TargetIRAnalysis>(F));
  }
}

static void removeLoadMarks(Function &F) {
  for (Instruction &I : instructions(F))
    if (isa<LoadInst, CallInst>(I) && I.getMetadata(marker::FromLoop))
      I.setMetadata(marker::FromLoop, nullptr);
}

void Rewriter::run(FunctionPlan &Plan) {
  Plan.Preheaders.commit();
  auto &SE = FAM.getResult<ScalarEvolutionAnalysis>(F);
  for (const auto &[L, Own] : Plan.Loops) {
    if (Own.unrolls())
      protectCopies(*L, Ops);
    if (Own.Shape != Form::Remainder)
      continue;
    Entries[L].Guard = emitGuard(*L, Own, T, SE);
    Entries[L].Pointers = addRemainderPointers(*L, Own.Pointers, SE);
  }
  SE.forgetAllLoops();
  Plan.Preheaders.eraseUnusedReads();

  for (const UnrolledLoads &Each : Plan.Unrolled)
    UnrolledIn[Each.Home].push_back(&Each.Plan);
  SmallVector<Loop *> OuterFirst = LI.getLoopsInPreorder();
  for (Loop *L : reverse(OuterFirst)) {
    if (!Entries.contains(L))
      batchUnrolled(L);
    if (const auto *Own = Plan.Loops.find(L); Own != Plan.Loops.end())
      rewrite(*L, Own->second);
  }
  batchUnrolled(nullptr);
  if (any_of(Plan.Unrolled, [](const UnrolledLoads &Each) {
        return !Each.Plan.Batches.empty();
      }))
    markChanged(F);
  removeLoadMarks(F);
  F.removeFnAttr(marker::WantsCap);
  if (Plan.RegisterCap)
    T.capRegisters(F, Plan.RegisterCap);
  simplify();
  FAM.invalidate(F, PreservedAnalyses::none());
  // Release builds of clang verify nothing, and invalid IR can compile to wrong
  // code without a word.
  if (verifyFunction(F, &errs()))
    report_fatal_error("convergent-unroll left invalid IR in '" + F.getName() +
                       "'; compile this file without the plugin");
}

void convergent_unroll::rewriteFunction(Function &F, FunctionPlan &Plan,
                                        OperationInfo &Ops,
                                        FunctionAnalysisManager &FAM) {
  Rewriter(F, Ops, FAM).run(Plan);
}
