//===- ConstantTrips.h - Trip counts at compile time ------------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_ANALYSIS_TRIPCOUNT_CONSTANTTRIPS_H
#define CONVERGENTUNROLL_ANALYSIS_TRIPCOUNT_CONSTANTTRIPS_H

namespace llvm {
class BasicBlock;
class Loop;
class LoopInfo;
class ScalarEvolution;
} // namespace llvm

namespace convergent_unroll {

/// What is known of a loop's trip count at compile time, in runs of its header.
struct ConstantTrips {
  /// The constant count of some exit, or 0. Another exit may be taken sooner.
  unsigned Counted = 0;
  /// An upper bound, or 0.
  unsigned Max = 0;
  /// Whether the source states that bound, as in `i < 32`. In `for (; x; x >>=
  /// 1)` it follows only from the width of the type.
  bool MaxIsStated = false;

  /// Whether only a small bound is known. LLVM gives such a loop no remainder.
  bool areFewButOpen() const { return !Counted && Max && Max <= 8; }
};

ConstantTrips getConstantTrips(const llvm::Loop &L, llvm::ScalarEvolution &SE);

/// Whether \p BB is the header of a loop that is not known to end.
bool headsUnboundedLoop(const llvm::BasicBlock &BB, const llvm::LoopInfo &LI,
                        llvm::ScalarEvolution &SE);

} // namespace convergent_unroll

#endif
