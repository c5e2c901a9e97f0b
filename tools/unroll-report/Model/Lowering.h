//===- Lowering.h - Spells out calls for the analyses -----------*- C++ -*-===//
//
// The analyses know loads, stores, atomics and arithmetic. These rewrite the
// report's own copy of a kernel in those terms. The result has the same
// addresses and dependences, but is not fit to run.
//
//===----------------------------------------------------------------------===//

#ifndef CONVERGENTUNROLL_UNROLL_REPORT_MODEL_LOWERING_H
#define CONVERGENTUNROLL_UNROLL_REPORT_MODEL_LOWERING_H

namespace llvm {
class CallBase;
class TargetTransformInfo;
} // namespace llvm

namespace convergent_unroll::report {

/// Accesses in inline PTX, and the NVVM intrinsics for the same instructions.
void lowerPTXAccesses(llvm::CallBase &Call);

/// Vector and atomic accesses, linear indices and the simplest arithmetic.
void lowerOpenCLBuiltin(llvm::CallBase &Call);

/// Splits a copy or fill, which LLVM makes of a short loop, into the accesses
/// of an array's elements again. Says whether it did.
bool lowerArrayCopy(llvm::CallBase &Call);

/// Makes a long copy or fill the loop that the back end makes of it.
void lowerLongCopy(llvm::CallBase &Call, const llvm::TargetTransformInfo &TTI);

} // namespace convergent_unroll::report

#endif
