//===- UnrollLimits.cpp - Refusals and complete unrolling -----------------===//

#include "ConvergentUnroll/Plan/UnrollLimits.h"
#include "ConvergentUnroll/Analysis/TripCount/ConstantTrips.h"
#include "ConvergentUnroll/Cost/TripEstimate.h"
#include "ConvergentUnroll/Plan/Duplicable.h"
#include "ConvergentUnroll/Support/Instructions.h"
#include "llvm/Analysis/CodeMetrics.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Transforms/Utils/UnrollLoop.h"

using namespace llvm;
using namespace convergent_unroll;

static cl::opt<unsigned> MaxBareBound(
    "convergent-unroll-max-bare-bound", cl::Hidden, cl::init(64),
    cl::desc("A bare pragma unrolls a loop completely up to this bound"));

/// A loop below this share of the limit is unrolled even in a nest that is
/// over.
static constexpr unsigned SmallShare = 16;
/// Beyond this share of the limit a bare pragma is not enough: ptxas needs many
/// minutes for such a kernel.
static constexpr unsigned BareShare = 4;

static cl::opt<unsigned>
    MinBareTrips("convergent-unroll-min-bare-trips", cl::Hidden, cl::init(8),
                 cl::desc("A bare pragma leaves a loop rolled if it probably "
                          "has fewer trips than this"));

bool UnrollLimits::hasFewTrips(const Loop &L, unsigned AtMost) {
  std::optional<uint64_t> Trips = estimateTrips(L, SE, Ops);
  return Trips && *Trips <= AtMost;
}

UnrollLimits::UnrollLimits(ModuleContext Context, Function &F,
                           FunctionAnalysisManager &FAM)
    : UnrollLimits(Context, FAM.getResult<LoopAnalysis>(F),
                   FAM.getResult<ScalarEvolutionAnalysis>(F),
                   FAM.getResult<AssumptionAnalysis>(F),
                   FAM.getResult<TargetIRAnalysis>(F)) {}

bool convergent_unroll::indexesPrivateArray(const Loop &L) {
  return anyIn(L, [](const Instruction &I) {
    const auto *Address = dyn_cast<GetElementPtrInst>(&I);
    return Address && !Address->hasAllConstantIndices() &&
           isa<AllocaInst>(getUnderlyingObject(Address));
  });
}

TargetTransformInfo::UnrollingPreferences
UnrollLimits::getPreferences(Loop &L) {
  OptimizationRemarkEmitter ORE(L.getHeader()->getParent(), nullptr);
  return gatherUnrollingPreferences(
      &L, SE, TTI, nullptr, nullptr, ORE, Options.OptLevel, std::nullopt,
      std::nullopt, std::nullopt, std::nullopt, std::nullopt, std::nullopt);
}

uint64_t UnrollLimits::getCost(Loop &L, unsigned Count) {
  SmallPtrSet<const Value *, 32> Ephemeral;
  CodeMetrics::collectEphemeralValues(&L, &AC, Ephemeral);
  TargetTransformInfo::UnrollingPreferences Preferences = getPreferences(L);
  UnrollCostEstimator Estimator(&L, TTI, Ephemeral, Preferences.BEInsns);
  return Estimator.canUnroll()
             ? Estimator.getUnrolledLoopSize(Preferences, Count)
             : UINT64_MAX;
}

bool UnrollLimits::fitsPragmaThreshold(Loop &L, unsigned Trips) {
  // LLVM does not export this option, which CUDA projects often raise.
  static const auto *Threshold = static_cast<const cl::opt<unsigned> *>(
      cl::getRegisteredOptions().lookup("pragma-unroll-threshold"));
  return Trips && getCost(L, Trips) < *Threshold;
}

bool UnrollLimits::isSmallAndCounted(Loop &L) {
  unsigned Trips = getConstantTrips(L, SE).Counted;
  return Trips && getCost(L, Trips) < getPreferences(L).Threshold;
}

bool UnrollLimits::stockUnrollsCompletely(Loop &L, UnrollRequest Request) {
  LoopPlan Plan(Request);
  unsigned Trips = getConstantTrips(L, SE).Counted;
  bool Fits = Request.What == UnrollRequest::Full
                  ? Trips != 0
                  : Request.What == UnrollRequest::Bare &&
                        fitsPragmaThreshold(L, Trips);
  return Fits && checkDuplicable(L, LI, Plan) && checkSize(L, Plan);
}

unsigned UnrollLimits::getPreferredCount(Loop &L) {
  TargetTransformInfo::UnrollingPreferences Preferences = getPreferences(L);
  unsigned Count =
      std::min(Preferences.DefaultUnrollRuntimeCount, Preferences.MaxCount);
  while (Count > 1 && getCost(L, Count) > Preferences.PartialThreshold)
    Count /= 2;
  return std::max(Count, 1U);
}

unsigned UnrollLimits::getCompleteCount(Loop &L, UnrollRequest Request) {
  ConstantTrips Trips = getConstantTrips(L, SE);
  // A loop that tests first runs its header once more than its body.
  const BasicBlock *Latch = L.getLoopLatch();
  if (!Trips.Max || !Latch)
    return 0;
  unsigned Bodies = Trips.Max - !L.isLoopExiting(Latch);
  // `for (i = threadIdx.x; i < 64; i += blockDim.x)` can run 64 times, and
  // runs once.
  auto IsMostlyIdle = [&] {
    return !Trips.Counted && hasFewTrips(L, Bodies / 4) &&
           !indexesPrivateArray(L);
  };
  bool IsComplete = Request.What == UnrollRequest::Full;
  if (Request.What == UnrollRequest::Counted)
    IsComplete = Request.Count > 1 && Bodies <= Request.Count;
  else if (Request.What == UnrollRequest::Bare)
    IsComplete =
        (Trips.MaxIsStated && Bodies <= MaxBareBound && !IsMostlyIdle()) ||
        fitsPragmaThreshold(L, Trips.Counted);
  // The range of the counter's type is no bound that anyone meant.
  if (Request.What == UnrollRequest::Full && !Trips.Counted &&
      Trips.Max > UINT16_MAX)
    return 0;
  return IsComplete ? Trips.Max : 0;
}

uint64_t UnrollLimits::getCopies(Loop &L,
                                 std::optional<UnrollRequest> Request) {
  if (!Request)
    return 1;
  if (unsigned Complete = getCompleteCount(L, *Request))
    return Complete;
  if (Request->What != UnrollRequest::Counted || Request->Count == 1)
    return 1;
  return SaturatingAdd<uint64_t>(Request->Count, /*remainder*/ 1);
}

uint64_t UnrollLimits::getUnrolledSize(Loop &L,
                                       std::optional<UnrollRequest> Request) {
  uint64_t Body = 0;
  for (const BasicBlock *BB : L.blocks())
    if (LI.getLoopFor(BB) == &L)
      Body += BB->sizeWithoutDebug();
  for (Loop *Inner : L)
    Body = SaturatingAdd(Body, getUnrolledSize(*Inner, Asked.get(*Inner)));
  return SaturatingMultiply(Body, getCopies(L, Request));
}

bool UnrollLimits::checkSize(Loop &L, LoopPlan &Plan) {
  if (getCopies(L, Plan.Request) == 1)
    return true;
  uint64_t Own = getUnrolledSize(L, Plan.Request), InNest = Own;
  for (Loop *Outer = L.getParentLoop(); Outer; Outer = Outer->getParentLoop())
    if (auto Request = Asked.get(*Outer);
        Request && Request->What != UnrollRequest::Bare)
      InNest = SaturatingMultiply(InNest, getCopies(*Outer, Request));
  uint64_t Limit = std::min<uint64_t>(Options.MaxSize, INT32_MAX);
  if (InNest <= Limit || Own <= Limit / SmallShare)
    return true;
  Plan.Size = Own > Limit ? Own : InNest;
  Plan.SizeLimit = Limit;
  Plan.refuse(Own > Limit ? NotWorthIt::TooLarge : NotWorthIt::NestTooLarge);
  return false;
}

/// How many copies of innermost bodies the counts in \p L come to.
uint64_t UnrollLimits::countBodies(Loop &L,
                                   std::optional<UnrollRequest> Request) {
  uint64_t Inner = 0;
  for (Loop *Each : L)
    Inner = SaturatingAdd(Inner, countBodies(*Each, Asked.get(*Each)));
  bool HasCount = Request && Request->What == UnrollRequest::Counted;
  return SaturatingMultiply(std::max<uint64_t>(Inner, 1),
                            HasCount ? getCopies(L, Request) : 1);
}

/// The back end's strength reductions take time quadratic in the number of
/// copies, however small each is.
bool UnrollLimits::checkCopies(Loop &L, LoopPlan &Plan) {
  constexpr uint64_t LeastLimit = 1250, InstructionsPerCopy = 200;
  Plan.Size = countBodies(L, Plan.Request);
  Plan.SizeLimit = std::max(LeastLimit, Options.MaxSize / InstructionsPerCopy);
  if (Plan.Request.What != UnrollRequest::Counted ||
      Plan.Size <= Plan.SizeLimit ||
      (L.isInnermost() && getCompleteCount(L, Plan.Request) &&
       Plan.Size <= 4 * Plan.SizeLimit))
    return true;
  Plan.refuse(NotWorthIt::TooManyCopies);
  return false;
}

bool UnrollLimits::decide(Loop &L, LoopPlan &Plan) {
  UnrollRequest Request = Plan.Request;
  bool IsBare = Request.What == UnrollRequest::Bare;
  if (Request.What == UnrollRequest::Malformed) {
    Plan.refuse(Unsafe::MalformedCount);
    return true;
  }
  if (Request.Count == 1) {
    Plan.leaveRolled(NotWorthIt::CountOfOne);
    return true;
  }
  if (!checkDuplicable(L, LI, Plan) || !checkSize(L, Plan) ||
      !checkCopies(L, Plan))
    return true;

  if (unsigned Count = getCompleteCount(L, Request)) {
    Plan.Size = IsBare ? getUnrolledSize(L, Request) : 0;
    Plan.SizeLimit = Options.MaxSize;
    if (Plan.Size > Options.MaxSize / BareShare && !indexesPrivateArray(L) &&
        !stockUnrollsCompletely(L, Request))
      Plan.leaveRolled(NotWorthIt::TooLargeWithoutCount);
    else
      Plan.decide(Form::Complete,
                  std::max(Count - !L.isLoopExiting(L.getLoopLatch()), 1U),
                  Proof::ConstantBound);
    return true;
  }
  if (Request.What == UnrollRequest::Full) {
    Plan.refuse(Unsafe::NoConstantBound);
    return true;
  }
  if (IsBare && hasFewTrips(L, MinBareTrips - 1)) {
    Plan.leaveRolled(NotWorthIt::FewTrips);
    return true;
  }
  return false;
}
