//===- ExitResidue.cpp - The one copy that can take an exit ---------------===//
//
// A counter that starts at Start and moves by Step stops at the first test that
// finds it at or past Bound. If Count * Step divides the distance between the
// two, that test comes after a multiple of Count steps.
//
// Start is the value of the first test if the loop tests before its body, and
// one step earlier if it tests after. The latter needs a guard: a loop entered
// with Start already past Bound runs exactly once.
//
//===----------------------------------------------------------------------===//

#include "ConvergentUnroll/Analysis/TripCount/ExitResidue.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace convergent_unroll;

namespace {

class ResidueProof {
public:
  ResidueProof(const Loop &L, const CounterTest &Test, uint64_t Stride,
               uint64_t Period, const DivisibilityContext &Context,
               Divisibility &Multiples, ScalarEvolution &SE)
      : L(L), Test(Test), Stride(Stride), Period(Period), Context(Context),
        Multiples(Multiples), SE(SE), CountsUp(SE.isKnownPositive(Test.Step)) {}

  bool stopsInFirstCopy() { return dividesDistance(Test.First, Test.Bound); }
  bool stopsInLastCopy();
  bool meetsAfterMultiple(const SCEV *Start, CounterFlags Flags);
  const SCEV *getDistance(const SCEV *Start, const SCEV *Bound);

private:
  bool isMultiple(const SCEV *S, bool IsSigned) {
    return Multiples.findDivisors(S, Period, Context).get(IsSigned) == Period;
  }
  bool areMultiples(const SCEV *A, const SCEV *B, bool IsSigned) {
    return isMultiple(A, IsSigned) && isMultiple(B, IsSigned);
  }
  bool isPositive(const SCEV *S);
  bool isComparedAsDifference(const SCEV *S);
  bool isGuarded(ICmpInst::Predicate Predicate, const SCEV *A, const SCEV *B);
  const SCEV *dropRedundantMax(const SCEV *S);
  bool isExactDistance(const SCEV *Start, const SCEV *Bound);
  bool roundsUpToMultiple(const SCEV *Distance);
  bool dividesDistance(const SCEV *Start, const SCEV *Bound);

  const Loop &L;
  const CounterTest &Test;
  uint64_t Stride, Period;
  const DivisibilityContext &Context;
  Divisibility &Multiples;
  ScalarEvolution &SE;
  bool CountsUp;
};

} // namespace

/// InstCombine turns the guard `n * 32 > 0` into `n > 0`.
bool ResidueProof::isPositive(const SCEV *S) {
  if (isa<SCEVZeroExtendExpr, SCEVSignExtendExpr>(S))
    return isPositive(S->operands()[0]);
  const auto *Product = dyn_cast<SCEVMulExpr>(S);
  if ((isa<SCEVSMinExpr>(S) || (Product && Product->hasNoSignedWrap())) &&
      all_of(S->operands(),
             [&](const SCEV *Operand) { return isPositive(Operand); }))
    return true;
  if (SE.isLoopEntryGuardedByCond(&L, ICmpInst::ICMP_SGT, S,
                                  SE.getZero(S->getType())))
    return true;
  return any_of(Context.Exact, [&](Instruction *I) {
    Value *Factor = nullptr;
    return SE.getSCEV(I) == S &&
           (match(I, m_NSWMul(m_Value(Factor), m_StrictlyPositive())) ||
            match(I, m_NSWShl(m_Value(Factor), m_StrictlyPositive()))) &&
           SE.getSCEV(Factor) != S && isPositive(SE.getSCEV(Factor));
  });
}

/// Whether the loop is entered only if `A != B`, where the two differ by \p S.
bool ResidueProof::isComparedAsDifference(const SCEV *S) {
  BasicBlock *Entry = L.getLoopPredecessor();
  BasicBlock *Guard = Entry->getSinglePredecessor();
  Value *A = nullptr, *B = nullptr;
  return Guard &&
         match(Guard->getTerminator(),
               m_Br(m_SpecificICmp(ICmpInst::ICMP_EQ, m_Value(A), m_Value(B)),
                    m_Unless(m_SpecificBB(Entry)), m_BasicBlock())) &&
         is_contained({S, SE.getNegativeSCEV(S)},
                      SE.getMinusSCEV(SE.getSCEV(A), SE.getSCEV(B)));
}

/// Whether one end is the other plus a signed offset, added without a wrap.
bool ResidueProof::isExactDistance(const SCEV *Start, const SCEV *Bound) {
  const SCEV *Low = CountsUp ? Start : Bound, *High = CountsUp ? Bound : Start;
  auto Is = [&](Value *V, const SCEV *S) {
    return getAsInteger(V, L, SE) == S;
  };
  return any_of(Context.Exact, [&](Instruction *I) {
    if (const auto *Address = dyn_cast<GetElementPtrInst>(I))
      return Address->isInBounds() && ICmpInst::isUnsigned(Test.Predicate) &&
             Is(I, High) && Is(I->getOperand(0), Low);
    return match(I, m_NSWAdd(m_Value(), m_Value())) && Test.isSigned() &&
           Is(I, High) &&
           (Is(I->getOperand(0), Low) || Is(I->getOperand(1), Low));
  });
}

bool ResidueProof::isGuarded(ICmpInst::Predicate Predicate, const SCEV *A,
                             const SCEV *B) {
  if (SE.isLoopEntryGuardedByCond(&L, Predicate, A, B))
    return true;
  // InstCombine moves the guard onto the terms of a sum.
  const SCEV *Distance = getDistance(A, B);
  if (Predicate == ICmpInst::ICMP_ULT && A->isZero() &&
      isComparedAsDifference(B))
    return true;
  if (Predicate != ICmpInst::ICMP_NE)
    return ((CountsUp ? A : B)->isZero() || isExactDistance(A, B)) &&
           isPositive(Distance);
  return isPositive(Distance) || isComparedAsDifference(Distance) ||
         isGuarded(CountsUp ? ICmpInst::ICMP_SLT : ICmpInst::ICMP_SGT, A, B);
}

/// IndVars writes the bound of a guarded loop as max(Bound, 1).
const SCEV *ResidueProof::dropRedundantMax(const SCEV *S) {
  if (isa<SCEVZeroExtendExpr>(S))
    return SE.getZeroExtendExpr(dropRedundantMax(S->operands()[0]),
                                S->getType());
  if (!isa<SCEVSMaxExpr, SCEVUMaxExpr>(S) || S->operands().size() != 2 ||
      !S->operands()[0]->isOne())
    return S;
  const SCEV *Other = S->operands()[1];
  bool IsRedundant = isPositive(Other) ||
                     (isa<SCEVUMaxExpr>(S) &&
                      SE.isLoopEntryGuardedByCond(&L, ICmpInst::ICMP_NE, Other,
                                                  SE.getZero(S->getType())));
  return IsRedundant ? Other : S;
}

/// Subtracts in the type that both were widened from, if that cannot wrap, so
/// that what they have in common cancels.
const SCEV *ResidueProof::getDistance(const SCEV *Start, const SCEV *Bound) {
  const SCEV *Low = CountsUp ? Start : Bound, *High = CountsUp ? Bound : Start;
  if (isa<SCEVZeroExtendExpr, SCEVSignExtendExpr>(Low) &&
      Low->getSCEVType() == High->getSCEVType()) {
    const SCEV *NarrowLow = Low->operands()[0],
               *NarrowHigh = High->operands()[0];
    if (NarrowLow->getType() == NarrowHigh->getType() &&
        isEnteredInOrder(L, isa<SCEVSignExtendExpr>(Low), NarrowLow, NarrowHigh,
                         SE))
      return SE.getZeroExtendExpr(SE.getMinusSCEV(NarrowHigh, NarrowLow),
                                  Low->getType());
  }
  return SE.getMinusSCEV(High, Low);
}

/// Whether \p Distance is less than one stride short of a multiple of the
/// period, as in `for (i = tid % 16; i < n * 64; i += 16)`.
bool ResidueProof::roundsUpToMultiple(const SCEV *Distance) {
  if (!isa<SCEVAddExpr>(Distance) || !isPowerOf2_64(Period))
    return false;
  const SCEV *Shortfall = SE.getZero(Distance->getType());
  for (const SCEV *Term : Distance->operands())
    if (!isMultiple(Term, false))
      Shortfall = SE.getMinusSCEV(Shortfall, Term);
  return SE.getUnsignedRange(Shortfall)
      .truncate(Log2_64(Period))
      .getUnsignedMax()
      .ult(Stride);
}

bool ResidueProof::dividesDistance(const SCEV *Start, const SCEV *Bound) {
  const SCEV *Distance = getDistance(Start, Bound);
  if (isMultiple(Distance, false) ||
      (isMultiple(Distance, true) && isPositive(Distance)))
    return true;
  if (Test.Predicate == ICmpInst::ICMP_NE)
    return any_of(std::array{true, false}, [&](bool IsSigned) {
      return areMultiples(Start, Bound, IsSigned) &&
             isEnteredInOrder(L, IsSigned, CountsUp ? Start : Bound,
                              CountsUp ? Bound : Start, SE);
    });
  // With Start short of Bound, these distances are positive as signed numbers.
  bool FitsSigned =
      isExactDistance(Start, Bound) ||
      (Test.isSigned() && SE.isKnownNonNegative(CountsUp ? Start : Bound));
  return (FitsSigned && isMultiple(Distance, true)) ||
         areMultiples(Start, Bound, Test.isSigned()) ||
         roundsUpToMultiple(Distance);
}

/// For `i != n` with a counter that cannot wrap. It reaches n after exactly the
/// distance between them, or the program is undefined, so no guard need show
/// that it starts on the right side of n.
bool ResidueProof::meetsAfterMultiple(const SCEV *Start, CounterFlags Flags) {
  if (Test.Predicate != ICmpInst::ICMP_NE)
    return false;
  // No object spans half the address space, so the distance between two
  // pointers into one fits a signed number.
  if (Flags.InBounds)
    return isMultiple(getDistance(Start, Test.Bound), true);
  return (Flags.NoSignedWrap && areMultiples(Start, Test.Bound, true)) ||
         (Flags.NoUnsignedWrap && CountsUp &&
          areMultiples(Start, Test.Bound, false));
}

bool ResidueProof::stopsInLastCopy() {
  const SCEV *Start = dropRedundantMax(SE.getMinusSCEV(Test.First, Test.Step));
  const SCEV *Bound = dropRedundantMax(Test.Bound);
  if (!dividesDistance(Start, Bound))
    return false;
  if (isGuarded(Test.Predicate, Start, Bound))
    return true;
  // Start may have wrapped, which is harmless if the distance has not, or if
  // the period divides a full turn of the counter.
  const SCEV *Distance = getDistance(Start, Bound);
  return (isPowerOf2_64(Period) ||
          (isPositive(Distance) && isMultiple(Distance, false))) &&
         (Test.Predicate == ICmpInst::ICMP_NE ||
          isGuarded(ICmpInst::getNonStrictPredicate(Test.Predicate), Test.First,
                    Bound));
}

static std::optional<ExitResidue>
findResidue(const Loop &L, const CounterTest &Test, unsigned Count,
            DivisibilityContext Context, Divisibility &Multiples,
            ScalarEvolution &SE, bool TriesLastCopy = true) {
  const auto *Step = dyn_cast<SCEVConstant>(Test.Step);
  if (!Test.Source || !Step)
    return std::nullopt;
  const APInt &Value = Step->getAPInt();
  if (Test.Predicate != ICmpInst::ICMP_NE &&
      ICmpInst::isLT(Test.Predicate) == Value.isNegative())
    return std::nullopt;
  uint64_t Stride = Value.abs().getLimitedValue();
  uint64_t Period = SaturatingMultiply<uint64_t>(Stride, Count);
  if (!isUIntN(std::min(Value.getBitWidth(), 64U) - 1, Period))
    return std::nullopt;

  ResidueProof Proof(L, Test, Stride, Period, Context, Multiples, SE);
  CounterFlags Flags = getCounterFlags(Test, L, SE);
  if (TriesLastCopy &&
      (Proof.stopsInLastCopy() ||
       (Flags.StepsFirst &&
        Proof.meetsAfterMultiple(SE.getMinusSCEV(Test.First, Step), Flags))))
    return ExitResidue{Count - 1, Context.Exact};
  bool MeetsInFirstCopy = Proof.meetsAfterMultiple(Test.First, Flags);
  // A thread that does not reach the latch leaves in the first copy anyway.
  Context.At = L.getLoopLatch()->getTerminator();
  if (!Proof.stopsInFirstCopy())
    return MeetsInFirstCopy ? std::optional(ExitResidue{0}) : std::nullopt;
  // With `i <= INT_MAX` the latch is reached whatever the distance is, so
  // nothing can be stated about that distance.
  if (Test.MayNeverFail && !isPowerOf2_64(Period))
    return ExitResidue{0};
  return ExitResidue{0, Context.Exact,
                     Proof.getDistance(Test.First, Test.Bound), Period};
}

/// What the exit's branch shows not to have overflowed.
static DivisibilityContext getContext(const Loop &L, const LoopExit &Exit,
                                      ScalarEvolution &SE) {
  DivisibilityContext Context{Exit.Branch, {}};
  // The second half of `a && b` may be poison while the first decides.
  if (Exit.Tests.size() == 1 && Exit.Tests[0].Source) {
    for (Value *Compared : Exit.Tests[0].Source->operands()) {
      Context.assumeDefined(Compared);
      if (PHINode *Phi = getCounter(Compared, L))
        Context.assumeDefined(
            Phi->getIncomingValueForBlock(L.getLoopPredecessor()));
    }
    erase_if(Context.Exact, [&](Instruction *I) {
      return !SE.isLoopInvariant(SE.getSCEV(I), &L);
    });
  }

  return Context;
}

std::optional<ExitResidue>
convergent_unroll::findResidueByFlags(const Loop &L, const LoopExit &Exit,
                                      unsigned Count, Divisibility &Multiples,
                                      ScalarEvolution &SE) {
  DivisibilityContext Context = getContext(L, Exit, SE);
  if (Context.Exact.empty())
    return std::nullopt;
  return findResidue(L, Exit.Tests[0], Count, Context, Multiples, SE,
                     /*TriesLastCopy=*/false);
}

std::optional<ExitResidue>
convergent_unroll::findExitResidue(const Loop &L, const LoopExit &Exit,
                                   unsigned Count, Divisibility &Multiples,
                                   ScalarEvolution &SE) {
  const BasicBlock *Exiting = Exit.Branch->getParent();
  if (const auto *Passes = dyn_cast<SCEVConstant>(SE.getExitCount(&L, Exiting)))
    return ExitResidue{unsigned(Passes->getAPInt().urem(Count))};

  DivisibilityContext Context = getContext(L, Exit, SE);
  SmallVector<std::optional<ExitResidue>, 1> OfTests;
  for (const CounterTest &Test : Exit.Tests)
    OfTests.push_back(findResidue(L, Test, Count, Context, Multiples, SE));
  if (!OfTests.empty() &&
      all_of(OfTests, [&](const std::optional<ExitResidue> &Residue) {
        return Residue && Residue->Copy == OfTests[0]->Copy;
      }))
    return OfTests[0];
  if (SE.getSmallConstantTripMultiple(&L, Exiting) % Count == 0)
    return ExitResidue{Count - 1};
  return std::nullopt;
}
