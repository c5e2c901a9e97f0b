//===- HideCounters.h - Keeps unrolled loops lean -----------------*- C++
//-*-===//

#ifndef CONVERGENTUNROLL_TRANSFORMS_REGISTERS_HIDECOUNTERS_H
#define CONVERGENTUNROLL_TRANSFORMS_REGISTERS_HIDECOUNTERS_H

#include "llvm/ADT/SmallVector.h"

namespace llvm {
class Loop;
class ScalarEvolution;
} // namespace llvm

namespace convergent_unroll {

class Target;

/// After the last InstCombine: hides the counters of the unrolled loop \p L
/// from loop strength reduction, unless it can turn addresses into constant
/// offsets.
bool hideCounters(llvm::Loop &L, llvm::ScalarEvolution &SE, const Target &T);

} // namespace convergent_unroll

#endif
