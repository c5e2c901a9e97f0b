//===- LoadedBounds.cpp - Bounds that need be read only once --------------===//
//
// In `for (i = 0; i < ends[block]; ++i) barrier();` the bound can be read
// before the loop if every thread that enters is sure to read it, and nobody
// writes it meanwhile.
//
//===----------------------------------------------------------------------===//

#include "ConvergentUnroll/Analysis/Motion/LoadedBounds.h"
#include "ConvergentUnroll/Analysis/Motion/LoadMotion.h"
#include "ConvergentUnroll/Analysis/TripCount/ConstantTrips.h"
#include "ConvergentUnroll/Analysis/TripCount/ExitTests.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/ValueTracking.h"

using namespace llvm;
using namespace convergent_unroll;

LoadedBounds::LoadedBounds(Function &F, OperationInfo &Ops,
                           UniformityCache &Uniform,
                           FunctionAnalysisManager &FAM)
    : F(F), FAM(FAM), Ops(Ops), Uniform(Uniform),
      SE(FAM.getResult<ScalarEvolutionAnalysis>(F)),
      DT(FAM.getResult<DominatorTreeAnalysis>(F)),
      LI(FAM.getResult<LoopAnalysis>(F)) {}

/// Whether every thread that enters \p L comes to \p Exiting, its first exit.
bool LoadedBounds::isSureToReach(const BasicBlock &Exiting, const Loop &L) {
  return all_of(L.blocks(), [&](const BasicBlock *BB) {
    if (BB != &Exiting && DT.dominates(&Exiting, BB))
      return true;
    bool MayNotEnd = BB != L.getHeader() && headsUnboundedLoop(*BB, LI, SE);
    return !MayNotEnd && (BB == &Exiting || !L.isLoopExiting(BB)) &&
           all_of(*BB, [&](const Instruction &I) {
             return Ops.describe(I).Continues;
           });
  });
}

/// Finds a block barrier after which the bound is read at once. Writes before
/// it no longer matter: if the barrier did not order them, as an OpenCL one
/// that fences only local memory does not, that read was a race already.
const Instruction *LoadedBounds::findBarrierBeforeFirstRead(LoadInst &Load,
                                                            const Loop &L) {
  const SCEV *Address = SE.getSCEV(Load.getPointerOperand());
  bool IsRead = false;
  for (BasicBlock *BB = L.getHeader(); BB;
       BB = BB == L.getHeader() ? L.getLoopPreheader()
                                : BB->getSinglePredecessor()) {
    for (Instruction &I : reverse(*BB)) {
      Operation Op = Ops.describe(I);
      if (auto *Read = dyn_cast<LoadInst>(&I); Read && Read->isSimple())
        IsRead |= Read->getType() == Load.getType() &&
                  SE.getSCEV(Read->getPointerOperand()) == Address;
      else if (Op.Publishes != Publication::None && L.contains(BB))
        IsRead = false;
      else if (synchronizes(I, Op))
        return IsRead && Op.Publishes == Publication::BlockBarrier ? &I
                                                                   : nullptr;
    }
  }
  return nullptr;
}

bool LoadedBounds::staysUnchanged(LoadInst &Load, const Loop &L) {
  const Value *Address = Load.getPointerOperand();
  MemorySpace Space = getMemorySpace(Address, Ops.getTarget(F));
  if (Space == MemorySpace::Generic || Space == MemorySpace::Private)
    return false;
  if (!Writes)
    Writes.emplace(F, Ops, Uniform, DT, LI);
  MotionFacts Facts(F, FAM, Ops, Writes->findEffects(L), &L);
  LoadMotion Motion(Facts);
  Motion.passLoop();
  if (!Motion.findObstacle(Load, Ops.describe(Load)))
    return true;
  const Instruction *Barrier = findBarrierBeforeFirstRead(Load, L);
  if (!Barrier)
    return false;
  Facts.Published = Writes->findSince(*Barrier);
  return !Motion.findObstacle(Load, Ops.describe(Load));
}

bool LoadedBounds::collect(Value *V, const Loop &L, Slice &Needed,
                           unsigned Depth) {
  auto *I = dyn_cast<Instruction>(V);
  if (L.isLoopInvariant(V) || Needed.contains(I))
    return true;
  // It runs before the exit, so it would have run anyway.
  bool CanMove = isa<LoadInst>(I) || I->isIntDivRem() || Ops.isSpeculatable(*I);
  return CanMove && Depth < MaxAnalysisRecursionDepth &&
         all_of(
             I->operands(),
             [&](Value *Operand) {
               return collect(Operand, L, Needed, Depth + 1);
             }) &&
         (!isa<LoadInst>(I) || staysUnchanged(*cast<LoadInst>(I), L)) &&
         Needed.insert(I);
}

LoadedBounds::Slice LoadedBounds::find(const Loop &L) {
  SmallVector<LoopExit, 2> Exits = findRegularExits(L, SE, DT, LI);
  if (Exits.empty() || !Exits[0].Tests.empty())
    return {};
  const auto *Test = dyn_cast<ICmpInst>(Exits[0].Branch->getCondition());
  // A loop that polls memory has no counter, and gains nothing.
  auto IsCounter = [&](const SCEV *S) {
    return isa<SCEVAddRecExpr>(S) && cast<SCEVAddRecExpr>(S)->getLoop() == &L;
  };
  for (unsigned Side : seq(Test ? 2 : 0)) {
    Slice Needed;
    if (SCEVExprContains(SE.getSCEV(Test->getOperand(!Side)), IsCounter) &&
        isSureToReach(*Exits[0].Branch->getParent(), L) &&
        collect(Test->getOperand(Side), L, Needed))
      return Needed;
  }
  return {};
}
