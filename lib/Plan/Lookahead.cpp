//===- Lookahead.cpp - Ways to foresee an exit ----------------------------===//

#include "ConvergentUnroll/Plan/Lookahead.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"

using namespace llvm;
using namespace convergent_unroll;

static bool isAtLatch(const Loop &L, const LoopExit &Exit) {
  return Exit.Branch->getParent() == L.getLoopLatch();
}

/// Expanding an outer loop's polynomial would add counters to that loop.
static bool isCheapToCompute(const Lookahead &P) {
  auto IsPolynomial = [](const SCEV *S) {
    return isa<SCEVAddRecExpr>(S) && !cast<SCEVAddRecExpr>(S)->isAffine();
  };
  return none_of(std::array{P.First, P.Step, P.Bound}, [&](const SCEV *S) {
    return SCEVExprContains(S, IsPolynomial);
  });
}

/// `A > B` is `~A < ~B`, signed or not.
static Lookahead fromOrder(const CounterTest &Test, ICmpInst::Predicate Order,
                           bool AtLatch, ScalarEvolution &SE) {
  bool IsSigned = ICmpInst::isSigned(Order);
  if (ICmpInst::isLT(Order))
    return {IsSigned, Test.First, Test.Step, Test.Bound, AtLatch};
  return {IsSigned, SE.getNotSCEV(Test.First), SE.getNegativeSCEV(Test.Step),
          SE.getNotSCEV(Test.Bound), AtLatch};
}

/// A counter is not at its bound while the distance that it has covered is
/// less than the distance that there was.
static Lookahead fromDistance(const CounterTest &Test, bool AtLatch,
                              ScalarEvolution &SE) {
  const SCEV *Distance = SE.getMinusSCEV(Test.Bound, Test.First);
  const SCEV *Zero = SE.getZero(Distance->getType());
  if (SE.isKnownNegative(Test.Step))
    return {false, Zero, SE.getNegativeSCEV(Test.Step),
            SE.getNegativeSCEV(Distance), AtLatch};
  return {false, Zero, Test.Step, Distance, AtLatch};
}

/// Prefers the loop's own counter, which needs no further register.
static Lookahead fromTest(const Loop &L, const CounterTest &Test, bool AtLatch,
                          ScalarEvolution &SE) {
  if (Test.Predicate != ICmpInst::ICMP_NE)
    return fromOrder(Test, Test.Predicate, AtLatch, SE);
  const SCEV *Start =
      AtLatch ? SE.getMinusSCEV(Test.First, Test.Step) : Test.First;
  if (SE.isKnownPositive(Test.Step))
    for (ICmpInst::Predicate Order : {ICmpInst::ICMP_ULT, ICmpInst::ICMP_SLT})
      if (isEnteredInOrder(L, ICmpInst::isSigned(Order), Start, Test.Bound, SE))
        return fromOrder(Test, Order, AtLatch, SE);
  return fromDistance(Test, AtLatch, SE);
}

std::optional<Lookahead>
convergent_unroll::findLookaheadByCount(const Loop &L, const LoopExit &Exit,
                                        ScalarEvolution &SE) {
  const SCEV *Passes = getExactExitCount(L, Exit, SE);
  if (!Passes)
    return std::nullopt;
  Type *Ty =
      SE.getWiderType(Passes->getType(), Type::getInt32Ty(SE.getContext()));
  Lookahead P{false, SE.getZero(Ty), SE.getOne(Ty),
              SE.getNoopOrZeroExtend(Passes, Ty), isAtLatch(L, Exit)};
  return isCheapToCompute(P) ? std::optional(P) : std::nullopt;
}

SmallVector<LookaheadSet, 3>
convergent_unroll::findLookaheads(const Loop &L, const LoopExit &Exit,
                                  unsigned Count, ScalarEvolution &SE) {
  bool AtLatch = isAtLatch(L, Exit);
  LookaheadSet Direct, ByDistance;
  for (const CounterTest &Test : Exit.Tests) {
    Direct.push_back(fromTest(L, Test, AtLatch, SE));
    ByDistance.push_back(Test.Predicate == ICmpInst::ICMP_NE
                             ? fromDistance(Test, AtLatch, SE)
                             : Direct.back());
  }
  auto CanSucceed = [&](const Lookahead &P) {
    unsigned Bits = P.Step->getType()->getIntegerBitWidth();
    return !SE.isKnownNonPositive(P.Step) &&
           SE.getUnsignedRangeMin(P.Step).ule(
               APInt::getSignedMaxValue(Bits).udiv(Count)) &&
           isUIntN(Bits - 1, Count) && isCheapToCompute(P);
  };

  SmallVector<LookaheadSet, 3> Ways;
  for (const LookaheadSet &Way : {Direct, ByDistance})
    if (!Way.empty() && all_of(Way, CanSucceed))
      Ways.push_back(Way);
  if (std::optional<Lookahead> ByCount = findLookaheadByCount(L, Exit, SE))
    Ways.push_back({*ByCount});
  return Ways;
}
