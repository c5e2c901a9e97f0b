//===- KeepMultiples.cpp - Keeps multiples provable -----------------------===//
//
// `for (i = 0; i < n * 32; ++i)` is rotated behind the guard `0 < n * 32`.
// InstCombine uses the product's nsw to make that `0 < n`; IndVars then drops
// the nsw and bounds the loop by max(n * 32, 1), which need not be a multiple.
//
// Dropping the flags first keeps the guard on the product. A factor that is no
// power of two does not survive without them, so it becomes an assumption.
// Both are facts about values: they stay true whatever is done to the loop.
//
//===----------------------------------------------------------------------===//

#include "ConvergentUnroll/Analysis/TripCount/ExitResidue.h"
#include "ConvergentUnroll/Support/LLVMCompat.h"
#include "ConvergentUnroll/Transforms/UnrollPasses.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Scalar/LICM.h"

using namespace llvm;
using namespace convergent_unroll;

static void assumeOddFactors(const Loop &L, const ExitResidue &Residue,
                             ScalarEvolution &SE, AssumptionCache &AC) {
  uint64_t Odd = Residue.Period >> countr_zero(Residue.Period);
  Instruction *BackEdge = L.getLoopLatch()->getTerminator();
  SCEVExpander Expander = compat::makeExpander(SE, "distance");
  if (Odd == 1 || !Expander.isSafeToExpandAt(Residue.Distance, BackEdge))
    return;
  IRBuilder<> Builder(BackEdge);
  Type *Ty = Residue.Distance->getType();
  Value *Distance = Expander.expandCodeFor(Residue.Distance, Ty, BackEdge);
  Value *Rest = Builder.CreateURem(Distance, ConstantInt::get(Ty, Odd));
  AC.registerAssumption(
      cast<AssumeInst>(Builder.CreateAssumption(Builder.CreateIsNull(Rest))));
}

static SmallVector<LoopExit, 2> findExits(const Loop &L,
                                          FunctionAnalysisManager &FAM) {
  Function &F = *L.getHeader()->getParent();
  return findRegularExits(L, FAM.getResult<ScalarEvolutionAnalysis>(F),
                          FAM.getResult<DominatorTreeAnalysis>(F),
                          FAM.getResult<LoopAnalysis>(F));
}

static bool keepMultiples(Loop &L, ArrayRef<unsigned> Counts,
                          Divisibility &Multiples,
                          FunctionAnalysisManager &FAM) {
  Function &F = *L.getHeader()->getParent();
  auto &SE = FAM.getResult<ScalarEvolutionAnalysis>(F);
  // Each proof may need the flags that another's would drop.
  SmallVector<ExitResidue, 1> Residues;
  for (const LoopExit &Exit : findExits(L, FAM))
    for (unsigned Count : Counts)
      if (auto Residue = findResidueByFlags(L, Exit, Count, Multiples, SE);
          Residue && Residue->Distance && !isa<SCEVConstant>(Residue->Distance))
        Residues.push_back(*Residue);

  bool Changed = false;
  for (ExitResidue &Residue : Residues) {
    erase_if(Residue.Flagged, IsaPred<GetElementPtrInst>);
    if (Residue.Flagged.empty())
      continue;
    for (Instruction *I : Residue.Flagged)
      I->dropPoisonGeneratingFlags();
    assumeOddFactors(L, Residue, SE, FAM.getResult<AssumptionAnalysis>(F));
    Changed = true;
  }
  return Changed;
}

/// The loops that have yet to be rotated, with the counts that they may get.
static SmallVector<std::pair<Loop *, SmallVector<unsigned, 1>>>
findCandidates(Function &F, ModuleContext Context,
               FunctionAnalysisManager &FAM) {
  SmallVector<std::pair<Loop *, SmallVector<unsigned, 1>>> Candidates;
  for (Loop *L : FAM.getResult<LoopAnalysis>(F).getLoopsInPreorder()) {
    if (!L->getLoopLatch() || !L->getLoopPredecessor() || L->isRotatedForm())
      continue;
    if (SmallVector<unsigned, 1> Counts =
            Context.Asked.getPossibleCounts(*L, Context.Options.MaxSize);
        !Counts.empty())
      Candidates.emplace_back(L, std::move(Counts));
  }
  return Candidates;
}

PreservedAnalyses KeepMultiplesPass::run(Function &F,
                                         FunctionAnalysisManager &FAM) {
  PreservedAnalyses Preserved = PreservedAnalyses::all();
  ModuleContext Context = Setup.getContext(*F.getParent());
  if (!hasRequests(F) && !Context.Asked.namesLoops())
    return Preserved;
  auto Candidates = findCandidates(F, Context, FAM);
  if (Candidates.empty())
    return Preserved;

  // A bound such as `blockDim.x * 6` is still computed in the loop, and no
  // extension point lies between the pipeline's LICM and its rotation.
  if (any_of(make_first_range(Candidates), [&](const Loop *L) {
        SmallVector<LoopExit, 2> Exits = findExits(*L, FAM);
        return !Exits.empty() && Exits[0].Tests.empty();
      })) {
    LICMOptions HoistOnly;
    HoistOnly.AllowSpeculation = false;
    Preserved = createFunctionToLoopPassAdaptor(LICMPass(HoistOnly),
                                                /*UseMemorySSA=*/true)
                    .run(F, FAM);
    FAM.invalidate(F, Preserved);
    Candidates = findCandidates(F, Context, FAM);
  }

  Divisibility Multiples(F, FAM.getResult<ScalarEvolutionAnalysis>(F),
                         FAM.getResult<DominatorTreeAnalysis>(F),
                         FAM.getResult<AssumptionAnalysis>(F));
  for (const auto &[L, Counts] : Candidates)
    if (keepMultiples(*L, Counts, Multiples, FAM))
      Preserved = PreservedAnalyses::none();
  return Preserved;
}
