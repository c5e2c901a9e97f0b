//===- Arithmetic.h - Integer instructions, with their poison ---*- C++ -*-===//

#ifndef UNROLL_CHECK_ARITHMETIC_H
#define UNROLL_CHECK_ARITHMETIC_H

#include "Scalar.h"

namespace llvm {
class CastInst;
class ICmpInst;
class Instruction;
} // namespace llvm

namespace convergent_unroll::check {

/// Whether \p I is an integer operator, or one of the intrinsics that loop
/// bounds are made of, with two operands of the result's type.
bool isBinary(const llvm::Instruction &I);
llvm::Error evaluateBinary(const llvm::Instruction &I, const Scalar &Left,
                           const Scalar &Right, Scalar &Result);
void evaluateCompare(const llvm::ICmpInst &I, const Scalar &Left,
                     const Scalar &Right, Scalar &Result);
/// Converts between integers and pointers, to the width that \p Result has.
void evaluateCast(const llvm::CastInst &I, const Scalar &Source,
                  Scalar &Result);

} // namespace convergent_unroll::check

#endif
