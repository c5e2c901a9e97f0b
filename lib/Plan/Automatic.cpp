//===- Automatic.cpp - Chooses loops that have no count -------------------===//
//
// The numbers come from timing public programs: docs/results.md has the
// method. Sizes are in instructions, as LLVM's unroller counts them.
//
//===----------------------------------------------------------------------===//

#include "ConvergentUnroll/Plan/Automatic.h"
#include "ConvergentUnroll/Analysis/Threads/LaneExchanges.h"
#include "ConvergentUnroll/Analysis/TripCount/ConstantTrips.h"
#include "ConvergentUnroll/Cost/LoopTraits.h"
#include "ConvergentUnroll/Cost/PeakRegisters.h"
#include "ConvergentUnroll/Plan/Batching/BatchPlanner.h"
#include "ConvergentUnroll/Plan/Duplicable.h"
#include "ConvergentUnroll/Plan/LoopKey.h"
#include "ConvergentUnroll/Support/Instructions.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;
using namespace convergent_unroll;

static cl::opt<unsigned>
    SmallBody("convergent-unroll-auto-small-body", cl::Hidden, cl::init(16),
              cl::desc("A body up to this size is mostly its wait for memory, "
                       "and gets twice the copies"));

static cl::opt<unsigned> LargeBody(
    "convergent-unroll-auto-large-body", cl::Hidden, cl::init(100),
    cl::desc("The size from which ptxas does not unroll a body by itself"));

static cl::opt<unsigned>
    ManyTrips("convergent-unroll-auto-many-trips", cl::Hidden, cl::init(64),
              cl::desc("The trips from which a loop counts as long"));

static cl::opt<unsigned> MaxGroupSize(
    "convergent-unroll-auto-max-group-size", cl::Hidden, cl::init(800),
    cl::desc("The most instructions that chosen copies may come to"));

static cl::opt<unsigned> MaxRegistersInFlight(
    "convergent-unroll-auto-max-registers-in-flight", cl::Hidden, cl::init(16),
    cl::desc("The registers that a chosen batch may fill; twice this in a loop "
             "that is sure to be long"));

bool convergent_unroll::isOpenToChoice(const Loop &L) {
  return !getLoopKey(L.getLoopID()).empty() &&
         hasUnrollTransformation(&L) == TM_Unspecified &&
         hasVectorizeTransformation(&L) == TM_Unspecified &&
         hasDistributeTransformation(&L) == TM_Unspecified &&
         !readRequest(L.getLoopID());
}

std::optional<Reason> convergent_unroll::findReasonToSkip(const Loop &L,
                                                          OperationInfo &Ops) {
  const Target &T = Ops.getTarget(*L.getHeader()->getParent());
  if (!T.getRegisterBudget())
    return NotWorthIt::NotOnGPU;
  if (!T.isKernel())
    return NotWorthIt::NotInKernel;
  if (L.getHeader()->getParent()->hasOptSize())
    return NotWorthIt::OptimizedForSize;
  if (!L.isInnermost())
    return NotWorthIt::HoldsLoops;
  if (!countLoadedRegisters(L, Ops))
    return NotWorthIt::NoLoads;
  if (Ops.summarize(*L.getHeader()->getParent()).ReadsActiveLanes)
    return Unsafe::ActiveLanes;
  if (!findLaneExchanges(L, Ops).empty())
    return Unsafe::LaneExchange;
  return std::nullopt;
}

/// Why nobody else will overlap the loads of \p L well.
static Gain findWhyLoadsWait(Loop &L, UnrollLimits &Limits,
                             ScalarEvolution &SE) {
  if (anyIn(L, isConvergentCall))
    return Gain::Convergent;
  const SCEV *Trips = SE.getBackedgeTakenCount(&L);
  if (isa<SCEVCouldNotCompute>(Trips) ||
      SCEVExprContains(Trips, [](const SCEV *S) {
        return isa<SCEVUDivExpr>(S) && !isa<SCEVConstant>(S->operands()[1]);
      }))
    return Gain::RunTimeStride;
  if (Limits.getPreferredCount(L) == 1)
    return Gain::TooLargeForLLVM;
  return L.getNumBlocks() > 1 || anyIn(L, hasSlowPath) ? Gain::Branches
                                                       : Gain::TooFewCopies;
}

namespace {

/// How long a loop probably runs, as far as its code tells.
enum class Length : std::uint8_t {
  Unknown,
  /// Long enough for more copies, but it must cost nothing if it is not.
  Probable,
  /// Long enough to repay resident threads with loads in flight.
  Sure,
};

} // namespace

/// An inner loop is sure to be long if its constant counts say so, and it is a
/// sum or has a body that repays the guard in each round.
static Length guessInnerLength(const LoopTraits &Traits, uint64_t Size) {
  bool IsLong =
      (Traits.TripsInNest >= ManyTrips.getValue() && Size > 2 * SmallBody) ||
      (Traits.Trips >= ManyTrips.getValue() && Traits.sums() &&
       Size <= SmallBody);
  return IsLong && Traits.Stride == LoopTraits::Element ? Length::Sure
                                                        : Length::Unknown;
}

/// An outermost loop is probably long if it sums an array, if all threads load
/// the same addresses, or if it carries a value through more than a row. It may
/// yet be a short filter. A sum is sure to be long if its count is a large
/// constant, if each thread walks its data alone and the kernel has no other
/// loop to pay for the registers, or if all threads read alike and the body is
/// large, as in an n-body kernel.
static Length guessOuterLength(const LoopTraits &Traits, uint64_t Size) {
  bool IsSmall = Size <= SmallBody;
  if (Traits.Trips.value_or(ManyTrips.getValue()) < ManyTrips)
    return Length::Unknown;
  if (Traits.Stride == LoopTraits::FixedBlock)
    return Traits.CarriesValues && IsSmall && !Traits.HasRowForEachBlock
               ? Length::Probable
               : Length::Unknown;
  if (!(Traits.sums() || Traits.readsAlike()) ||
      (Traits.Stride != LoopTraits::Element &&
       Traits.Stride != LoopTraits::Grid))
    return Length::Unknown;
  bool IsSure = Traits.Trips ||
                (Traits.Stride == LoopTraits::Element && Traits.IsOnlyLoop) ||
                (Traits.readsAlike() && !IsSmall);
  return Traits.sums() && IsSure ? Length::Sure : Length::Probable;
}

/// The count that would serve \p L best if registers and code were free.
static unsigned getWantedCount(const Loop &L, const LoopTraits &Traits,
                               Gain Why, uint64_t Size, Length Runs) {
  bool IsSmall = Size <= SmallBody;
  // A load under a condition takes registers for its address too.
  if (Runs != Length::Unknown)
    return IsSmall && Why != Gain::Branches && L.getNumBlocks() == 1 ? 16 : 8;
  // Expect few trips from an inner loop with branches, such as a filter's
  // window, and from a convergent loop that strides by the block's size.
  bool IsShort =
      (Why == Gain::Branches && !L.isOutermost()) ||
      (Why == Gain::Convergent && Traits.Stride == LoopTraits::Block);
  bool WantsEight = (IsSmall && !IsShort) ||
                    Traits.Trips >= ManyTrips.getValue() ||
                    Why == Gain::TooFewCopies;
  // Such a kernel is often launched with a thread for each element.
  bool IsElementwise = Traits.Stride == LoopTraits::Grid && L.isOutermost() &&
                       !Traits.CarriesValues;
  return (WantsEight ? 8 : 4) / (IsElementwise ? 2 : 1);
}

/// The fewest copies that gain anything on what LLVM and ptxas would do.
static unsigned getLeastCount(Loop &L, UnrollLimits &Limits, Gain Why,
                              uint64_t Size) {
  if (Why == Gain::TooFewCopies)
    return std::max(Limits.getPreferredCount(L), 4U);
  // Two do not repay a guard in each round of an outer loop.
  return Size >= LargeBody || (Why == Gain::RunTimeStride && L.isOutermost())
             ? 2
             : 4;
}

static AutomaticChoice passOver(Reason Why) {
  return {LoopPlan({UnrollRequest::Counted, 1, /*BatchLoads=*/false,
                    UnrollRequest::CostModel})
              .leaveRolled(Why)};
}

/// A plan is worth having if its last copy's loads go out with its first's, or
/// if its body \p IsTiny beside the branch that LLVM would leave in each round.
static AutomaticChoice judge(LoopPlan Plan, Gain Why, bool IsTiny) {
  if (Plan.Shape == Form::ExitsKept || !Plan.unrolls())
    return {Plan.leaveRolled(Plan.Why)};
  // ptxas moves loads past a relaxed atomic by itself, once there are copies.
  auto WaitsForAtomic = [](const LoadVerdict &Load) {
    return Load.Hindered &&
           isa_and_present<AtomicRMWInst>(Load.Hindered->Culprit);
  };
  bool Overlaps = Plan.Loads.overlapsCopies(Plan.Count) ||
                  (Why == Gain::RunTimeStride && Plan.Count > 2 &&
                   any_of(Plan.Loads.Loads, WaitsForAtomic));
  if (!Overlaps && !IsTiny)
    return {Plan.leaveRolled(NotWorthIt::LoadsStay)};
  return {std::move(Plan), Why};
}

AutomaticChoice convergent_unroll::chooseCount(Loop &L,
                                               PlanningContext Context) {
  Function &F = *L.getHeader()->getParent();
  OperationInfo &Ops = Context.Facts.Ops;
  FunctionAnalysisManager &FAM = Context.Facts.FAM;
  if (std::optional<Reason> Why = findReasonToSkip(L, Ops))
    return passOver(*Why);
  for (const Loop *Outer = L.getParentLoop(); Outer;
       Outer = Outer->getParentLoop())
    if (auto Request = Context.Asked.get(*Outer); Request && Request->Count > 1)
      return passOver(NotWorthIt::InCountedLoop);
  if (LoopPlan Refusal({UnrollRequest::Bare});
      !checkDuplicable(L, FAM.getResult<LoopAnalysis>(F), Refusal))
    return passOver(Refusal.Why);
  auto &SE = FAM.getResult<ScalarEvolutionAnalysis>(F);
  const Target &T = Ops.getTarget(F);
  UnrollLimits Limits(Context, F, FAM);
  LoopTraits Traits(L, SE, FAM.getResult<LoopAnalysis>(F), Ops,
                    Context.Facts.Uniform.get(F, Group::Block));
  uint64_t Size = Limits.getCost(L, 1);

  bool MayOutdo =
      T.hasMeasuredCostModel() && Ops.getScope(L).Ties == Scope::Thread;
  Length Runs = !MayOutdo         ? Length::Unknown
                : L.isOutermost() ? guessOuterLength(Traits, Size)
                                  : guessInnerLength(Traits, Size);
  Gain Why = findWhyLoadsWait(L, Limits, SE);
  // LLVM leaves a loop rolled whose trips are few but not fixed.
  NotWorthIt LeftToOthers = getConstantTrips(L, SE).areFewButOpen()
                                ? NotWorthIt::FewTrips
                                : NotWorthIt::UnrolledByOthers;
  if (Why == Gain::TooFewCopies && Runs == Length::Unknown &&
      !(MayOutdo && Traits.readsAlike()))
    return passOver(LeftToOthers);

  unsigned Count = getWantedCount(L, Traits, Why, Size, Runs);
  NotWorthIt Limit = NotWorthIt::FewTrips;
  auto HalveWhile = [&](NotWorthIt Because, auto IsTooMany) {
    for (; Count > 1 && IsTooMany(); Count /= 2)
      Limit = Because;
  };
  const PeakRegisters &Peak = getPeakRegisters(F, FAM);
  unsigned Loaded = countLoadedRegisters(L, Ops);
  // A thread that takes its state through many large steps gains more from a
  // few loads in flight than from other threads.
  bool IsTimeStep = MayOutdo && Why == Gain::TooLargeForLLVM &&
                    L.isOutermost() && Traits.Stride == LoopTraits::Element &&
                    Traits.CarriesValues;
  HalveWhile(NotWorthIt::FewTrips,
             [&] { return Traits.Trips && Count >= *Traits.Trips; });
  HalveWhile(NotWorthIt::LargeBody,
             [&] { return Limits.getCost(L, Count) > MaxGroupSize; });
  HalveWhile(NotWorthIt::Registers, [&] {
    unsigned Added = (Count - 1) * Loaded;
    if (!Peak.fitsLargestBlock(T, Added))
      return true;
    if (Runs == Length::Sure)
      return Count * Loaded > 2 * MaxRegistersInFlight;
    return Count * Loaded > MaxRegistersInFlight ||
           (Added > Peak.getRoomIn(L, T) + 2 && !(IsTimeStep && Count <= 4));
  });
  if (Count < getLeastCount(L, Limits, Why, Size))
    return passOver(Why == Gain::TooFewCopies ? LeftToOthers : Limit);

  if (Context.Held != Restraint::None)
    return passOver(explainRestraint(Context.Held));
  LoopPlan Plan = makePlan(L,
                           {UnrollRequest::Counted, Count, /*BatchLoads=*/true,
                            UnrollRequest::CostModel},
                           Context);
  // Left to itself, ptxas issues a batch piecemeal to stay within 32 registers.
  Plan.WantsRegisters = Runs == Length::Sure && L.getNumBlocks() == 1;
  // With few trips the remainder does all the work, so LLVM may unroll it as
  // usual. In an inner loop, LLVM's own guard would run in every outer
  // iteration.
  Plan.LetsLLVMUnrollRemainder =
      MayOutdo && (L.isOutermost() || Why == Gain::TooFewCopies) &&
      hasVectorizeTransformation(&L) == TM_Unspecified;
  bool IsTiny = Why == Gain::Convergent && Size <= SmallBody &&
                Plan.Tied.Ties != Scope::Block;
  return judge(std::move(Plan), Why, IsTiny);
}
