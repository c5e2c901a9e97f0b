//===- Guard.cpp - When the main loop may run -----------------------------===//
//
// With Reach = (Count - 1) * Step, plus the width of the counter's spread over
// the block, a counter value X < Bound - Reach shows that the tests of X and of
// the Count - 1 values after it all pass, in every thread. The guard checks
// once that Reach and that limit can be computed without overflow; where they
// cannot, the original loop does all the work.
//
//===----------------------------------------------------------------------===//

#include "ConvergentUnroll/Transforms/Unroll/Guard.h"
#include "ConvergentUnroll/Support/LLVMCompat.h"
#include "ConvergentUnroll/Support/SCEVSubstituter.h"
#include "llvm/Analysis/InstSimplifyFolder.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ValueTracking.h"

using namespace llvm;
using namespace convergent_unroll;

namespace {

class GuardEmitter {
public:
  GuardEmitter(Loop &L, unsigned Count, ScalarEvolution &SE)
      : L(L), Count(Count), SE(SE),
        Expander(compat::makeExpander(SE, "unroll")),
        Builder(SE.getContext(), InstSimplifyFolder(SE.getDataLayout())) {
    Builder.SetInsertPoint(L.getLoopPreheader()->getTerminator());
    Builder.SetCurrentDebugLocation(L.getStartLoc());
    Guard.Enter = Builder.getTrue();
  }

  MainGuard emit(const GuardPlan &Plan, const Target &T);

private:
  Value *expand(const SCEV *S);
  Value *expandFrozen(const SCEV *S);
  void require(Value *Condition) {
    Guard.Enter = Builder.CreateAnd(Guard.Enter, Condition);
  }
  void requireAtMost(bool IsSigned, const SCEV *Low, const SCEV *High);
  void emitTest(const GuardTest &Test);

  Loop &L;
  unsigned Count;
  ScalarEvolution &SE;
  SCEVExpander Expander;
  IRBuilder<InstSimplifyFolder> Builder;
  DenseMap<const SCEV *, Value *> Frozen;
  MainGuard Guard;
};

} // namespace

/// Makes each division safe, since the loop may leave before it would divide.
Value *GuardEmitter::expand(const SCEV *S) {
  struct SafeDivisions : SCEVSubstituter<SafeDivisions> {
    GuardEmitter &Emitter;
    SafeDivisions(GuardEmitter &Emitter)
        : SCEVSubstituter(Emitter.SE), Emitter(Emitter) {}

    // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method): CRTP
    const SCEV *visitUDivExpr(const SCEVUDivExpr *Division) {
      if (isa<SCEVConstant>(Division->getRHS()) &&
          !Division->getRHS()->isZero())
        return SCEVSubstituter::visitUDivExpr(Division);
      if (Emitter.Expander.hasRelatedExistingExpansion(
              Division, &*Emitter.Builder.GetInsertPoint(), &Emitter.L))
        return Division;
      const SCEV *Divisor =
          SE.getUnknown(Emitter.expandFrozen(Division->getRHS()));
      return SE.getUDivExpr(
          visit(Division->getLHS()),
          SE.getUMaxExpr(Divisor, SE.getOne(Divisor->getType())));
    }
  };
  return Expander.expandCodeFor(SafeDivisions(*this).visit(S), S->getType(),
                                Builder.GetInsertPoint());
}

/// The loop may leave before it would have looked at a poison step or bound.
Value *GuardEmitter::expandFrozen(const SCEV *S) {
  if (Value *Known = Frozen.lookup(S))
    return Known;
  Value *V = expand(S);
  return Frozen[S] =
             isGuaranteedNotToBeUndefOrPoison(V) ? V : Builder.CreateFreeze(V);
}

void GuardEmitter::requireAtMost(bool IsSigned, const SCEV *Low,
                                 const SCEV *High) {
  // Only value ranges may prove the check needless. A dominating condition may
  // hold in some threads only, and all must decide alike.
  auto AtMost = IsSigned ? ICmpInst::ICMP_SLE : ICmpInst::ICMP_ULE;
  auto GetRange = [&](const SCEV *S) {
    return IsSigned ? SE.getSignedRange(S) : SE.getUnsignedRange(S);
  };
  if (!GetRange(Low).icmp(AtMost, GetRange(High))) {
    Value *LowValue = expandFrozen(Low);
    require(Builder.CreateICmp(AtMost, LowValue, expandFrozen(High)));
  }
}

void GuardEmitter::emitTest(const GuardTest &Test) {
  const auto &[P, First, Bound, Conditions] = Test;
  for (const SpreadFinder::Condition &C : Conditions)
    requireAtMost(C.IsSigned, C.Low, C.High);

  Type *Ty = P.Step->getType();
  unsigned Bits = Ty->getIntegerBitWidth();
  APInt Min =
      P.IsSigned ? APInt::getSignedMinValue(Bits) : APInt::getMinValue(Bits);
  auto Less = P.IsSigned ? ICmpInst::ICMP_SLT : ICmpInst::ICMP_ULT;
  Value *Step = expandFrozen(P.Step), *Least = expandFrozen(Bound.Base);
  Value *Span = Builder.CreateMul(Step, ConstantInt::get(Ty, Count - 1));
  Value *Reach = Builder.CreateAdd(Span, expandFrozen(First.Width));
  require(Builder.CreateICmp(ICmpInst::getNonStrictPredicate(Less),
                             Builder.CreateAdd(Reach, Builder.getInt(Min)),
                             Least));
  Value *Limit = Builder.CreateSub(Least, Reach, "unroll.limit");

  // At the latch, a group needs one test fewer to pass, and the counter to
  // compare is that of its last test, not of the next group's first.
  Value *FirstLimit = P.AtLatch ? Builder.CreateAdd(Limit, Step) : Limit;
  require(Builder.CreateICmp(Less, expandFrozen(First.Base), FirstLimit));
  // Start needs no freeze: the original loop would have branched on it, so
  // poison was undefined already. Without one, the counter can merge with the
  // loop's own.
  Value *Start =
      expand(P.AtLatch ? SE.getMinusSCEV(First.Base, P.Step) : First.Base);
  Guard.Counters.push_back({P.IsSigned, Start, expand(P.Step), Limit});
}

MainGuard GuardEmitter::emit(const GuardPlan &Plan, const Target &T) {
  for (const GuardTest &Test : Plan.Tests)
    emitTest(Test);
  if (Plan.BlockWidth)
    require(Builder.CreateIsNull(
        Builder.CreateAnd(expand(Plan.BlockWidth), *T.getWarpSize() - 1)));
  return Guard;
}

MainGuard convergent_unroll::emitGuard(Loop &L, const LoopPlan &Plan,
                                       const Target &T, ScalarEvolution &SE) {
  return GuardEmitter(L, Plan.Count, SE).emit(Plan.Guard, T);
}
