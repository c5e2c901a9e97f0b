//===- AddressDistance.cpp - Addresses some iterations apart --------------===//

#include "ConvergentUnroll/Analysis/Memory/AddressDistance.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace convergent_unroll;

namespace {

/// Bounds how much an expression grows over some iterations. Ranges wrap as the
/// machine's arithmetic does, so no overflow flag is relied on.
struct Growth {
  const Loop &L;
  unsigned Distance;
  ArrayRef<const SCEV *> PositiveSteps;
  ScalarEvolution &SE;

  ConstantRange ofStep(const SCEV *Step) const;
  std::optional<ConstantRange> ofCounter(const SCEV *S) const;
  bool changesBy(const SCEV *Address, uint64_t Bytes) const;
};

} // namespace

ConstantRange Growth::ofStep(const SCEV *Step) const {
  unsigned Bits = SE.getTypeSizeInBits(Step->getType());
  ConstantRange Range = SE.getSignedRange(Step);
  if (is_contained(PositiveSteps, Step) && isUIntN(Bits - 1, Distance))
    return Range.intersectWith(ConstantRange::getNonEmpty(
        APInt(Bits, 1), APInt::getSignedMaxValue(Bits).udiv(Distance) + 1));
  if (isa<SCEVZeroExtendExpr>(Step))
    return Range.intersectWith(ofStep(Step->operands()[0]).zeroExtend(Bits));
  if (isa<SCEVSignExtendExpr>(Step))
    return Range.intersectWith(ofStep(Step->operands()[0]).signExtend(Bits));
  if (isa<SCEVMulExpr>(Step) && Step->operands().size() == 2)
    return Range.intersectWith(
        ofStep(Step->operands()[0]).multiply(ofStep(Step->operands()[1])));
  return Range;
}

std::optional<ConstantRange> Growth::ofCounter(const SCEV *S) const {
  unsigned Bits = SE.getTypeSizeInBits(S->getType());
  if (SE.isLoopInvariant(S, &L))
    return ConstantRange(APInt::getZero(Bits));
  const auto *Counter = dyn_cast<SCEVAddRecExpr>(S);
  if (!Counter || Counter->getLoop() != &L || !Counter->isAffine() ||
      !isUIntN(Bits, Distance))
    return std::nullopt;
  return ofStep(Counter->getOperand(1)).multiply(APInt(Bits, Distance));
}

/// Handles `a[i]` where the 32-bit `i` may wrap, so that the address is no
/// counter: another value of `i` is still another element.
bool Growth::changesBy(const SCEV *Address, uint64_t Bytes) const {
  if (!isa<SCEVAddExpr>(Address))
    return false;
  SmallVector<const SCEV *, 1> Varying(Address->operands());
  erase_if(Varying, [&](const SCEV *S) { return SE.isLoopInvariant(S, &L); });
  if (Varying.size() != 1)
    return false;
  const SCEV *Index = Varying.front();
  APInt Scale(SE.getTypeSizeInBits(Index->getType()), 1);
  if (isa<SCEVMulExpr>(Index) && Index->operands().size() == 2 &&
      isa<SCEVConstant>(Index->operands()[0])) {
    Scale = cast<SCEVConstant>(Index->operands()[0])->getAPInt().abs();
    Index = Index->operands()[1];
  }
  if (!isa<SCEVZeroExtendExpr, SCEVSignExtendExpr>(Index) || Scale.ult(Bytes))
    return false;
  std::optional<ConstantRange> Change = ofCounter(Index->operands()[0]);
  return Change &&
         Change->getBitWidth() + Scale.getActiveBits() < Scale.getBitWidth() &&
         !Change->contains(APInt::getZero(Change->getBitWidth()));
}

bool convergent_unroll::missesEarlierAccess(
    const MemoryLocation &Later, const MemoryLocation &Earlier,
    unsigned Distance, const Loop &L, ArrayRef<const SCEV *> PositiveSteps,
    ScalarEvolution &SE) {
  assert(Distance > 0 && "alias analysis answers for one iteration");
  for (LocationSize Size : {Later.Size, Earlier.Size})
    if (!Size.hasValue() || Size.isScalable() ||
        !isUInt<16>(Size.getValue().getFixedValue()))
      return false;
  uint64_t LaterBytes = Later.Size.getValue().getFixedValue(),
           EarlierBytes = Earlier.Size.getValue().getFixedValue();
  if (Later.Ptr->getType() != Earlier.Ptr->getType())
    return false;

  const SCEV *To = SE.getSCEV(const_cast<Value *>(Later.Ptr)),
             *From = SE.getSCEV(const_cast<Value *>(Earlier.Ptr));
  const SCEV *Offset = SE.getMinusSCEV(To, From);
  if (isa<SCEVCouldNotCompute>(Offset) || !SE.isLoopInvariant(Offset, &L))
    return false;
  Growth Grows{L, Distance, PositiveSteps, SE};
  if (std::optional<ConstantRange> Change =
          Grows.ofCounter(SE.removePointerBase(To));
      Change && SE.isLoopInvariant(SE.getPointerBase(To), &L)) {
    unsigned Bits = Change->getBitWidth();
    ConstantRange Overlap = ConstantRange::getNonEmpty(
        -APInt(Bits, LaterBytes) + 1, APInt(Bits, EarlierBytes));
    return Change->add(SE.getSignedRange(Offset))
        .intersectWith(Overlap)
        .isEmptySet();
  }
  // Two members of one element are apart if the elements are.
  const auto *Member = dyn_cast<SCEVConstant>(Offset);
  if (!Member || !Member->getAPInt().isSignedIntN(16))
    return false;
  int64_t Apart = Member->getAPInt().getSExtValue();
  return Grows.changesBy(
      To, std::max(int64_t(EarlierBytes) - Apart, int64_t(LaterBytes) + Apart));
}

std::optional<uint64_t>
convergent_unroll::findDependenceDistance(Instruction &A, Instruction &B,
                                          const Loop &L, ScalarEvolution &SE) {
  Value *From = getLoadStorePointerOperand(&A),
        *To = getLoadStorePointerOperand(&B);
  if (!From || !To || From->getType() != To->getType())
    return std::nullopt;
  const auto *Counter = dyn_cast<SCEVAddRecExpr>(SE.getSCEV(From));
  if (!Counter || Counter->getLoop() != &L)
    return std::nullopt;
  const auto *Step = dyn_cast<SCEVConstant>(Counter->getStepRecurrence(SE));
  const auto *Offset =
      dyn_cast<SCEVConstant>(SE.getMinusSCEV(SE.getSCEV(To), Counter));
  if (!Step || !Offset || !Offset->getAPInt().srem(Step->getAPInt()).isZero())
    return std::nullopt;
  return Offset->getAPInt().sdiv(Step->getAPInt()).abs().getLimitedValue();
}
