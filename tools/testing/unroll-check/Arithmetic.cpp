//===- Arithmetic.cpp - Integer instructions, with their poison -----------===//
//
// LLVM's constant folder computes everything else, but it ignores the flags
// that make a result poison, and it is slow.
//
//===----------------------------------------------------------------------===//

#include "Arithmetic.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"

using namespace llvm;

namespace convergent_unroll::check {

bool isBinary(const Instruction &I) {
  return I.getType()->isIntOrIntVectorTy() &&
         isa<BinaryOperator, MinMaxIntrinsic>(I);
}

using Overflowing = APInt (APInt::*)(const APInt &, bool &) const;

static void evaluateWrapping(const Instruction &I, Overflowing Signed,
                             Overflowing Unsigned, const APInt &A,
                             const APInt &B, Scalar &Result) {
  const auto &Flags = cast<OverflowingBinaryOperator>(I);
  bool Wrapped = false;
  Result.Bits = (A.*Unsigned)(B, Wrapped);
  Result.Poison |= Wrapped && Flags.hasNoUnsignedWrap();
  if (Flags.hasNoSignedWrap()) {
    Result.Bits = (A.*Signed)(B, Wrapped);
    Result.Poison |= Wrapped;
  }
}

static Error evaluateDivision(const Instruction &I, const Scalar &Left,
                              const Scalar &Right, Scalar &Result) {
  const unsigned Opcode = I.getOpcode();
  const bool Signed =
      Opcode == Instruction::SDiv || Opcode == Instruction::SRem;
  if (Right.Poison || Right.Bits.isZero())
    return undefined("division by zero or poison");
  if (Signed && Right.Bits.isAllOnes() &&
      (Left.Poison || Left.Bits.isMinSignedValue()))
    return undefined("signed division overflows");

  APInt Remainder = Left.Bits;
  (Signed ? APInt::sdivrem(Left.Bits, Right.Bits, Result.Bits, Remainder)
          : APInt::udivrem(Left.Bits, Right.Bits, Result.Bits, Remainder));
  if (Opcode == Instruction::URem || Opcode == Instruction::SRem)
    Result.Bits = Remainder;
  else
    Result.Poison |= I.isExact() && !Remainder.isZero();
  return Error::success();
}

Error evaluateBinary(const Instruction &I, const Scalar &Left,
                     const Scalar &Right, Scalar &Result) {
  const APInt &A = Left.Bits;
  const APInt &B = Right.Bits;
  Result.Poison = Left.Poison || Right.Poison;
  switch (I.getOpcode()) {
  case Instruction::Add:
    evaluateWrapping(I, &APInt::sadd_ov, &APInt::uadd_ov, A, B, Result);
    break;
  case Instruction::Sub:
    evaluateWrapping(I, &APInt::ssub_ov, &APInt::usub_ov, A, B, Result);
    break;
  case Instruction::Mul:
    evaluateWrapping(I, &APInt::smul_ov, &APInt::umul_ov, A, B, Result);
    break;
  case Instruction::Shl:
    Result.Poison |= B.uge(A.getBitWidth());
    evaluateWrapping(I, &APInt::sshl_ov, &APInt::ushl_ov, A, B, Result);
    break;
  case Instruction::LShr:
  case Instruction::AShr:
    Result.Poison |=
        B.uge(A.getBitWidth()) || (I.isExact() && B.ugt(A.countr_zero()));
    Result.Bits = I.isArithmeticShift() ? A.ashr(B) : A.lshr(B);
    break;
  case Instruction::And:
    Result.Bits = A & B;
    break;
  case Instruction::Or:
    Result.Poison |=
        cast<PossiblyDisjointInst>(I).isDisjoint() && A.intersects(B);
    Result.Bits = A | B;
    break;
  case Instruction::Xor:
    Result.Bits = A ^ B;
    break;
  case Instruction::Call:
    Result.Bits =
        ICmpInst::compare(A, B, cast<MinMaxIntrinsic>(I).getPredicate()) ? A
                                                                         : B;
    break;
  default:
    return evaluateDivision(I, Left, Right, Result);
  }
  return Error::success();
}

void evaluateCompare(const ICmpInst &I, const Scalar &Left, const Scalar &Right,
                     Scalar &Result) {
  // A comparison's only flag is samesign, which LLVM 19 does not have.
  const bool BreaksFlag = Left.Bits.isNegative() != Right.Bits.isNegative() &&
                          I.hasPoisonGeneratingFlags();
  Result.set(ICmpInst::compare(Left.Bits, Right.Bits, I.getPredicate()),
             Left.Poison || Right.Poison || BreaksFlag);
}

void evaluateCast(const CastInst &I, const Scalar &Source, Scalar &Result) {
  const unsigned Width = Result.Bits.getBitWidth();
  const APInt &Bits = Source.Bits;
  Result.Bits = isa<SExtInst>(I) ? Bits.sext(Width) : Bits.zextOrTrunc(Width);
  Result.Poison = Source.Poison;
  if (const auto *Trunc = dyn_cast<TruncInst>(&I))
    Result.Poison |= (Trunc->hasNoUnsignedWrap() && !Bits.isIntN(Width)) ||
                     (Trunc->hasNoSignedWrap() && !Bits.isSignedIntN(Width));
  else if (isa<ZExtInst>(I))
    Result.Poison |= Bits.isNegative() && I.hasNonNeg();
}

} // namespace convergent_unroll::check
