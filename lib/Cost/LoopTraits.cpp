//===- LoopTraits.cpp - What kind of work a loop does ---------------------===//

#include "ConvergentUnroll/Cost/LoopTraits.h"
#include "ConvergentUnroll/Analysis/Memory/PlainAccess.h"
#include "ConvergentUnroll/Analysis/TripCount/ConstantTrips.h"
#include "ConvergentUnroll/Cost/TripEstimate.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/IR/Dominators.h"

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

/// \p S without its extensions and its constant term.
static const SCEV *getVariablePart(const SCEV *S) {
  while (isa<SCEVIntegralCastExpr>(S) ||
         (isa<SCEVAddExpr, SCEVMinMaxExpr>(S) && S->operands().size() == 2 &&
          isa<SCEVConstant>(S->operands()[0])))
    S = S->operands().back();
  return S;
}

static bool hasTripForEachThread(const Loop &L, ScalarEvolution &SE,
                                 const DominatorTree &DT, OperationInfo &Ops) {
  const SCEV *Count = getVariablePart(SE.getBackedgeTakenCount(&L));
  if (!isa<SCEVUnknown>(Count))
    return false;
  for (const DomTreeNode *Above = DT[L.getHeader()]->getIDom(); Above;
       Above = Above->getIDom()) {
    const auto *Branch =
        dyn_cast<BranchInst>(Above->getBlock()->getTerminator());
    const auto *Test = Branch && Branch->isConditional()
                           ? dyn_cast<ICmpInst>(Branch->getCondition())
                           : nullptr;
    for (unsigned Side : seq(Test && Test->isRelational() ? 2 : 0))
      if (getVariablePart(SE.getSCEV(Test->getOperand(Side))) == Count &&
          mentions(SE.getSCEV(Test->getOperand(!Side)),
                   {Coordinate::BlockIndex, Coordinate::GlobalIndex}, Ops))
        return true;
  }
  return false;
}

LoopTraits::LoopTraits(const Loop &L, ScalarEvolution &SE,
                       const DominatorTree &DT, OperationInfo &Ops,
                       Uniformity &InBlock)
    : Trips(estimateTrips(L, SE, Ops)),
      HasTripForEachThread(hasTripForEachThread(L, SE, DT, Ops)) {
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
