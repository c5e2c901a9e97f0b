//===- LaneValue.cpp - Integers of which a part is not known --------------===//

#include "LaneValue.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;
using namespace convergent_unroll;

/// Narrower types wrap by design.
static constexpr unsigned MinBitsWithoutWrap = 32;

static LaneValue make(uint64_t Known, uint64_t Fingerprint, unsigned Zeros) {
  return {static_cast<int64_t>(Known), Fingerprint,
          Fingerprint != 0 ? std::min(Zeros, 63U) : 64};
}

static LaneValue known(uint64_t Known) { return make(Known, 0, 64); }
static uint64_t bits(LaneValue A) { return static_cast<uint64_t>(A.Known); }
static uint64_t lowBits(unsigned N) { return maskTrailingOnes<uint64_t>(N); }

LaneValue convergent_unroll::operator+(LaneValue A, LaneValue B) {
  return make(bits(A) + bits(B), A.Fingerprint + B.Fingerprint,
              std::min(A.Zeros, B.Zeros));
}

LaneValue convergent_unroll::operator-(LaneValue A, LaneValue B) {
  return make(bits(A) - bits(B), A.Fingerprint - B.Fingerprint,
              std::min(A.Zeros, B.Zeros));
}

LaneValue convergent_unroll::operator*(LaneValue A, LaneValue B) {
  return make(bits(A) * bits(B),
              (bits(A) * B.Fingerprint) +
                  (A.Fingerprint * (bits(B) + B.Fingerprint)),
              std::min({A.Zeros + B.Zeros, A.Zeros + countr_zero(bits(B)),
                        B.Zeros + countr_zero(bits(A))}));
}

LaneValue convergent_unroll::either(hash_code Choice, LaneValue A,
                                    LaneValue B) {
  return A + (LaneValue::unknown(Choice) * (B - A));
}

static LaneValue opaque(unsigned Opcode, LaneValue A, LaneValue B,
                        unsigned Zeros = 0) {
  return LaneValue::unknown(hash_combine(Opcode, A.hash(), B.hash()), Zeros);
}

static uint64_t applyLogic(unsigned Opcode, uint64_t A, uint64_t B) {
  if (Opcode == Instruction::And)
    return A & B;
  return Opcode == Instruction::Or ? A | B : A ^ B;
}

/// The low bits, which no unknown part reaches, are worked out exactly.
static LaneValue applyBitwise(unsigned Opcode, LaneValue A, LaneValue B) {
  if (A.isKnown())
    std::swap(A, B);
  if (A.isKnown())
    return known(applyLogic(Opcode, bits(A), bits(B)));

  unsigned Exact = std::min(A.Zeros, B.Zeros);
  uint64_t Mask = lowBits(Exact);
  LaneValue Low = known(applyLogic(Opcode, bits(A), bits(B)) & Mask);
  A = A - known(bits(A) & Mask);
  B = B - known(bits(B) & Mask);
  if (B == known(0))
    return Opcode == Instruction::And ? Low : A + Low;
  if (B == known(~Mask) && Opcode != Instruction::And)
    return (Opcode == Instruction::Or ? B : B - A) + Low;
  // A mask this wide only zero-extends an index, which is taken not to wrap.
  if (Opcode == Instruction::And && B.isKnown() &&
      countr_one(bits(B) | Mask) >= static_cast<int>(MinBitsWithoutWrap) - 1)
    return A + Low;
  if (Opcode == Instruction::And && B.isKnown())
    Exact = countr_zero(bits(B));
  return opaque(Opcode, A, B, Exact) + Low;
}

static LaneValue shiftRight(LaneValue A, unsigned Amount) {
  unsigned Dropped = std::min(Amount, A.Zeros);
  LaneValue Quotient = LaneValue::unknown(hash_combine(A.Fingerprint, Dropped),
                                          A.Zeros - Dropped) +
                       LaneValue{A.Known >> Dropped};
  return Dropped == Amount
             ? Quotient
             : opaque(Instruction::AShr, Quotient, known(Amount - Dropped));
}

static LaneValue divideKnown(unsigned Opcode, const APInt &A, const APInt &B) {
  switch (Opcode) {
  case Instruction::UDiv:
    return {A.udiv(B).getSExtValue()};
  case Instruction::SDiv:
    return {A.sdiv(B).getSExtValue()};
  case Instruction::URem:
    return {A.urem(B).getSExtValue()};
  default:
    return {A.srem(B).getSExtValue()};
  }
}

static LaneValue divide(unsigned Opcode, LaneValue A, LaneValue B,
                        unsigned Bits) {
  if (!B.isKnown() || B.Known == 0)
    return opaque(Opcode, A, B);
  if (A.isKnown())
    return divideKnown(Opcode, APInt(Bits, bits(A) & lowBits(Bits)),
                       APInt(Bits, bits(B) & lowBits(Bits)));
  if (!isPowerOf2_64(bits(B)))
    return opaque(Opcode, A, B);
  // An index with an unknown part is taken not to be negative.
  return Opcode == Instruction::UDiv || Opcode == Instruction::SDiv
             ? shiftRight(A, Log2_64(bits(B)))
             : applyBitwise(Instruction::And, A, B - known(1));
}

static LaneValue shift(unsigned Opcode, LaneValue A, LaneValue B,
                       unsigned Bits) {
  if (!B.isKnown() || bits(B) >= Bits)
    return opaque(Opcode, A, B);
  if (Opcode == Instruction::Shl)
    return A * known(uint64_t{1} << B.Known);
  if (!A.isKnown())
    return shiftRight(A, B.Known);
  return Opcode == Instruction::AShr
             ? LaneValue{A.Known >> B.Known}
             : known((bits(A) & lowBits(Bits)) >> B.Known);
}

static LaneValue wrap(LaneValue A, unsigned Bits) {
  A.Known = SignExtend64(bits(A), Bits);
  return A;
}

LaneValue convergent_unroll::applyBinary(unsigned Opcode, LaneValue A,
                                         LaneValue B, unsigned Bits) {
  if (Opcode == Instruction::Add)
    return wrap(A + B, Bits);
  if (Opcode == Instruction::Sub)
    return wrap(A - B, Bits);
  if (Opcode == Instruction::Mul)
    return wrap(A * B, Bits);
  if (Instruction::isBitwiseLogicOp(Opcode))
    return wrap(applyBitwise(Opcode, A, B), Bits);
  if (Instruction::isShift(Opcode))
    return wrap(shift(Opcode, A, B, Bits), Bits);
  return wrap(divide(Opcode, A, B, Bits), Bits);
}

LaneValue convergent_unroll::applyCompare(CmpInst::Predicate Predicate,
                                          LaneValue A, LaneValue B) {
  if (A.Fingerprint != B.Fingerprint)
    return opaque(Predicate, A, B);
  // Sign extension keeps both orders; with a common unknown part, the known
  // parts are signed offsets from it.
  if (!A.isKnown() && CmpInst::isUnsigned(Predicate))
    Predicate = ICmpInst::getSignedPredicate(Predicate);
  return {ICmpInst::compare(APInt(64, bits(A)), APInt(64, bits(B)), Predicate)
              ? -1
              : 0};
}

LaneValue convergent_unroll::applyResize(LaneValue A, unsigned FromBits,
                                         unsigned ToBits, bool Signed) {
  unsigned Narrower = std::min(FromBits, ToBits);
  if (!A.isKnown() && Narrower < MinBitsWithoutWrap)
    return wrap(applyBitwise(Instruction::And, A, known(lowBits(Narrower))),
                Signed ? Narrower : ToBits);
  if (A.isKnown() && !Signed)
    A = known(bits(A) & lowBits(FromBits));
  return wrap(A, ToBits);
}
