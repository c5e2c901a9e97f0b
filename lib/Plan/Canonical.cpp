//===- Canonical.cpp - Readies loops for planning -------------------------===//

#include "ConvergentUnroll/Plan/Canonical.h"
#include "ConvergentUnroll/Plan/LoopMetadata.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/CycleAnalysis.h"
#include "llvm/Transforms/Utils/LoopSimplify.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;
using namespace convergent_unroll;

bool convergent_unroll::refuseIrreducibleCycles(Function &F,
                                                FunctionAnalysisManager &FAM,
                                                RemarkWriter &Remarks,
                                                OperationInfo &Ops) {
  bool Changed = false;
  const LoopInfo &LI = FAM.getResult<LoopAnalysis>(F);
  for (BasicBlock &BB : F) {
    Instruction &Branch = *BB.getTerminator();
    MDNode *LoopID = Branch.getMetadata(LLVMContext::MD_loop);
    std::optional<UnrollRequest> Request = readRequest(LoopID);
    if (!Request || any_of(successors(&BB), [&](const BasicBlock *Next) {
          return LI.isLoopHeader(Next) && LI.getLoopFor(Next)->contains(&BB);
        }))
      continue;
    const Cycle *C = FAM.getResult<CycleAnalysis>(F).getCycle(&BB);
    if (!C || C->isReducible() || !isOurs(to_vector(C->blocks())))
      continue;
    Remarks.report(LoopLabel(Branch, 0),
                   LoopPlan(*Request).refuse(Unsafe::Irreducible), Ops);
    Branch.setMetadata(LLVMContext::MD_loop, withoutRequest(*LoopID));
    Changed = true;
  }
  return Changed;
}

bool convergent_unroll::canonicalizeLoops(
    Function &F, function_ref<bool(const Loop &)> IsWanted,
    FunctionAnalysisManager &FAM) {
  auto &LI = FAM.getResult<LoopAnalysis>(F);
  auto &DT = FAM.getResult<DominatorTreeAnalysis>(F);
  auto &AC = FAM.getResult<AssumptionAnalysis>(F);
  SmallSetVector<Loop *, 8> Nests;
  for (Loop *L : LI.getLoopsInPreorder())
    if (IsWanted(*L))
      Nests.insert(L->getOutermostLoop());

  for (Loop *Nest : Nests) {
    simplifyLoop(Nest, &DT, &LI, nullptr, &AC, nullptr,
                 /*PreserveLCSSA=*/false);
    Nest = Nest->getOutermostLoop();
    SmallVector<Loop *> OuterFirst = Nest->getLoopsInPreorder();
    for (Loop *L : reverse(OuterFirst)) {
      dropInheritedRequest(*L);
      if (!L->isLoopSimplifyForm() || !IsWanted(*L))
        continue;
      // The latch must be the loop's own, and end in a plain branch.
      BasicBlock *Latch = L->getLoopLatch();
      if (isa<SwitchInst, InvokeInst>(Latch->getTerminator()) ||
          LI.getLoopFor(Latch) != L)
        splitLatch(*L, DT, LI);
    }
    formLCSSARecursively(*Nest, DT, &LI, nullptr);
  }
  if (!Nests.empty())
    FAM.invalidate(F, PreservedAnalyses::none());
  return !Nests.empty();
}
