//===- LaneValue.h - Integers of which a part is not known ------*- C++ -*-===//
//
// One lane's value is a known number plus an unknown part, which is made of
// arguments, block indices, array bases and loaded data. Each of those stands
// for a pseudo-random number, and the unknown part is kept as its value there:
// a fingerprint. Two lanes with one fingerprint lie a known distance apart,
// whatever the unknowns are. A sum with an unknown part is taken not to wrap
// at 32 bits or more.
//
//===----------------------------------------------------------------------===//

#ifndef CONVERGENTUNROLL_UNROLL_REPORT_MODEL_LANEVALUE_H
#define CONVERGENTUNROLL_UNROLL_REPORT_MODEL_LANEVALUE_H

#include "llvm/ADT/Hashing.h"
#include "llvm/IR/InstrTypes.h"

namespace convergent_unroll {

struct LaneValue {
  /// Sign-extended from the width of the value's type.
  std::int64_t Known = 0;
  /// Zero if there is no unknown part.
  std::uint64_t Fingerprint = 0;
  /// How many low bits of the unknown part are zero.
  unsigned Zeros = 64;

  static LaneValue unknown(llvm::hash_code Identity, unsigned Zeros = 0) {
    return {0, static_cast<std::uint64_t>(Identity) | 1, Zeros};
  }
  bool isKnown() const { return Fingerprint == 0; }
  bool operator==(const LaneValue &Other) const {
    return Known == Other.Known && Fingerprint == Other.Fingerprint;
  }
  llvm::hash_code hash() const {
    return llvm::hash_combine(Known, Fingerprint);
  }
};

LaneValue operator+(LaneValue A, LaneValue B);
LaneValue operator-(LaneValue A, LaneValue B);
LaneValue operator*(LaneValue A, LaneValue B);

/// Either \p A or \p B, as the unknown \p Choice has it.
LaneValue either(llvm::hash_code Choice, LaneValue A, LaneValue B);

/// An integer operation on \p Bits bits, 64 at most.
LaneValue applyBinary(unsigned Opcode, LaneValue A, LaneValue B, unsigned Bits);
LaneValue applyCompare(llvm::CmpInst::Predicate Predicate, LaneValue A,
                       LaneValue B);
LaneValue applyResize(LaneValue A, unsigned FromBits, unsigned ToBits,
                      bool Signed);

} // namespace convergent_unroll

#endif
