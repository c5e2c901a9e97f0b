//===- LoopTraits.cpp - What kind of work a loop does ---------------------===//

#include "ConvergentUnroll/Cost/LoopTraits.h"
#include "ConvergentUnroll/Analysis/Memory/PlainAccess.h"
#include "ConvergentUnroll/Analysis/TripCount/ConstantTrips.h"
#include "ConvergentUnroll/Cost/TripEstimate.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"

using namespace llvm;
using namespace convergent_unroll;

static bool mentions(const SCEV *S, ArrayRef<Coordinate::Kind> Kinds,
                     OperationInfo &Ops) {
  return SCEVExprContains(S, [&](const SCEV *Part) {
    const auto *Leaf = dyn_cast<SCEVUnknown>(Part);
    std::optional<Coordinate> C =
        Leaf ? Ops.getCoordinate(*Leaf->getValue()) : std::nullopt;
    return C && is_contained(Kinds, C->What);
  });
}

static LoopTraits::StrideKind classifyStep(const SCEV *Step,
                                           OperationInfo &Ops) {
  constexpr unsigned WarpWidth = 32;
  if (const auto *Constant = dyn_cast<SCEVConstant>(Step)) {
    APInt Distance = Constant->getAPInt().abs();
    return Distance.ult(WarpWidth)       ? LoopTraits::Element
           : Distance.uge(2 * WarpWidth) ? LoopTraits::FixedBlock
                                         : LoopTraits::Other;
  }
  if (mentions(Step, {Coordinate::GridSize, Coordinate::GlobalSize}, Ops))
    return LoopTraits::Grid;
  return mentions(Step, Coordinate::BlockSize, Ops) ? LoopTraits::Block
                                                    : LoopTraits::Other;
}

LoopTraits::LoopTraits(const Loop &L, ScalarEvolution &SE, const LoopInfo &LI,
                       OperationInfo &Ops, Uniformity &InBlock)
    : Trips(estimateTrips(L, SE, Ops)),
      IsOnlyLoop(LI.getLoopsInPreorder().size() == 1) {
  // The range of the counter's type says nothing.
  if (uint64_t Max = getConstantTrips(L, SE).Max; Max && Max <= UINT16_MAX)
    Trips = std::min(Trips.value_or(Max), Max);
  TripsInNest = Trips;
  for (const Loop *Outer = L.getParentLoop(); Outer && Trips;
       Outer = Outer->getParentLoop())
    TripsInNest = SaturatingMultiply<uint64_t>(
        *TripsInNest, std::max(getConstantTrips(*Outer, SE).Counted, 1U));

  for (PHINode &Phi : L.getHeader()->phis()) {
    const auto *Counter = SE.isSCEVable(Phi.getType())
                              ? dyn_cast<SCEVAddRecExpr>(SE.getSCEV(&Phi))
                              : nullptr;
    if (Counter)
      Stride = std::max(Stride, classifyStep(Counter->getOperand(1), Ops));
    else
      CarriesValues = true;
  }

  const Target &T = Ops.getTarget(*L.getHeader()->getParent());
  const SCEV *Count = SE.getBackedgeTakenCount(&L);
  bool AllBlocksRunAlike = isa<SCEVCouldNotCompute>(Count) ||
                           !mentions(Count, Coordinate::BlockIndex, Ops);
  for (BasicBlock *BB : L.blocks()) {
    for (Instruction &I : *BB) {
      Operation Op = Ops.describe(I);
      WritesMemory |= Op.Memory != Writes::Nothing;
      if (!isGlobalLoad(I, Op, T))
        continue;
      ++Loads;
      Value *Address = getLoadStorePointerOperand(&I);
      HasRowForEachBlock |=
          Address && AllBlocksRunAlike &&
          mentions(SE.getSCEV(Address), Coordinate::BlockIndex, Ops);
      CommonLoads += Address && InBlock.isUniform(SE.getSCEV(Address), BB);
    }
  }
}
