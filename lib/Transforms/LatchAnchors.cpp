//===- LatchAnchors.cpp - Keeps a loop's metadata alive -------------------===//

#include "ConvergentUnroll/Transforms/LatchAnchors.h"
#include "ConvergentUnroll/Plan/LoopKey.h"
#include "ConvergentUnroll/Plan/LoopMetadata.h"
#include "ConvergentUnroll/Support/Markers.h"
#include "ConvergentUnroll/Transforms/Unroll/Protections.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace convergent_unroll;

static bool isAnchor(const Instruction &I) {
  const auto *Call = dyn_cast<IntrinsicInst>(&I);
  return Call && Call->getIntrinsicID() == Intrinsic::sideeffect &&
         Call->hasFnAttr(marker::Anchor);
}

static constexpr StringRef AfterTest = "after-test";

/// Whether \p BB was split from the test of a `do` loop. It has served its
/// purpose once constants have been propagated across functions.
static bool isSplitFromTest(const BasicBlock &BB) {
  return any_of(BB,
                [](const Instruction &I) {
                  return isAnchor(I) &&
                         cast<CallInst>(I)
                                 .getFnAttr(marker::Anchor)
                                 .getValueAsString() == AfterTest;
                }) &&
         BB.getSinglePredecessor() &&
         !BB.getSinglePredecessor()->getSingleSuccessor();
}

/// Whether \p BB is a latch that would be empty without its anchor, or may be
/// once its calls are inlined.
static bool needsAnchor(const BasicBlock &BB) {
  return BB.getSingleSuccessor() && !isSplitFromTest(BB) &&
         BB.getTerminator()->hasMetadata(LLVMContext::MD_loop) &&
         all_of(BB, IsaPred<PHINode, CallInst, BranchInst>);
}

static bool removeAnchorsIf(Function &F,
                            function_ref<bool(const BasicBlock &)> IsNeedless) {
  if (!F.getParent()->getFunction("llvm.sideeffect"))
    return false;
  bool Changed = false;
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    if (!isAnchor(I) || !IsNeedless(*I.getParent()))
      continue;
    I.eraseFromParent();
    Changed = true;
  }
  return Changed;
}

PreservedAnalyses AnchorLatchesPass::run(Function &F,
                                         FunctionAnalysisManager &FAM) {
  if (!hasMarkers(F))
    return PreservedAnalyses::all();
  auto &LI = FAM.getResult<LoopAnalysis>(F);
  for (Loop *L : LI.getLoopsInPreorder()) {
    if (getLoopKey(L->getLoopID()).empty())
      continue;
    if (!L->getLoopLatch())
      markChanged(F);
    unifyLatches(*L, FAM.getResult<DominatorTreeAnalysis>(F), LI);
    if (!L->getLoopLatch())
      continue;
    // When IPSCCP decides a branch, it makes a new one without the metadata.
    bool Splits =
        !L->getLoopLatch()->getSingleSuccessor() && readRequest(L->getLoopID());
    if (Splits)
      splitLatch(*L, FAM.getResult<DominatorTreeAnalysis>(F), LI);
    IRBuilder<> Builder(L->getLoopLatch()->getTerminator());
    Builder.CreateIntrinsic(Builder.getVoidTy(), Intrinsic::sideeffect, {})
        ->addFnAttr(Attribute::get(F.getContext(), marker::Anchor,
                                   Splits ? AfterTest : StringRef()));
  }
  return PreservedAnalyses::none();
}

PreservedAnalyses ReleaseAnchorsPass::run(Function &F,
                                          FunctionAnalysisManager &) {
  return removeAnchorsIf(F, std::not_fn(needsAnchor))
             ? PreservedAnalyses::allInSet<CFGAnalyses>()
             : PreservedAnalyses::all();
}

bool convergent_unroll::removeAnchors(Function &F) {
  return removeAnchorsIf(F, [](const BasicBlock &) { return true; });
}
