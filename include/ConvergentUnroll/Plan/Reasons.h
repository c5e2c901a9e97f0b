//===- Reasons.h - Why a loop gets what it gets -----------------*- C++ -*-===//
//
// Explanations.cpp has the words.
//
//===----------------------------------------------------------------------===//

#ifndef CONVERGENTUNROLL_PLAN_REASONS_H
#define CONVERGENTUNROLL_PLAN_REASONS_H

#include "ConvergentUnroll/Cost/Restraints.h"
#include <cstdint>
#include <variant>

namespace convergent_unroll {

/// Why a form is safe.
enum class Proof : std::uint8_t {
  ConstantBound,
  CountDivides,
  NoTies,
  NamedLanes,
  SameInBlock,
  SameInWarp,
  WholeWarpOperation,
  SameIfWarpsFitRows,
  Vote,
  BlockBound,
};

/// Why a loop cannot safely be copied, or cannot lose its exits.
enum class Unsafe : std::uint8_t {
  MalformedCount,
  Irreducible,
  IndirectBranch,
  NoDuplicateCall,
  TokenUsedAfter,
  UnusualEntryOrExit,
  FixedAsmName,
  NoConstantBound,
  DeclinedByLLVM,
  NoTripCount,
  TripsMayDiffer,
  SignalBeforeShuffle,
  ActiveLanes,
  LaneExchange,
  LosesLaunch,
  LaunchUnchecked,
};

/// Why something that may well be safe is not done.
enum class NotWorthIt : std::uint8_t {
  TooLarge,
  NestTooLarge,
  TooManyCopies,
  CountOfOne,
  TooLargeWithoutCount,
  HoldsLoops,
  BodyTooLarge,
  SeveralExitTests,
  FewTrips,
  NoRoomForRemainder,
  // Only the automatic mode gives these.
  NotOnGPU,
  NotInKernel,
  OptimizedForSize,
  InCountedLoop,
  NoLoads,
  UnrolledByOthers,
  LargeBody,
  LoadsStay,
  Registers,
};

using Reason = std::variant<Proof, Unsafe, NotWorthIt>;

/// What the automatic mode expects from unrolling a loop.
enum class Gain : std::uint8_t {
  RunTimeStride,
  Convergent,
  TooLargeForLLVM,
  Branches,
  TooFewCopies,
  ArrayInRegisters,
  ConstantTrips,
};

inline Unsafe explainRestraint(Restraint Level) {
  return Level == Restraint::Unchecked ? Unsafe::LaunchUnchecked
                                       : Unsafe::LosesLaunch;
}

} // namespace convergent_unroll

#endif
