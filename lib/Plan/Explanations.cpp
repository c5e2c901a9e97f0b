//===- Explanations.cpp - Plans in words ----------------------------------===//

#include "ConvergentUnroll/Plan/Explanations.h"
#include "ConvergentUnroll/Analysis/SourceNames.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace convergent_unroll;

using ore::NV;

static constexpr const char *CannotAsk =
    "the back end cannot be asked whether the kernel would still launch (that "
    "needs a ptxas that takes the code, and the whole kernel in this file, or "
    "else launch bounds)";

static std::string getHeadline(const LoopPlan &Plan) {
  std::string By = "unrolled by " + utostr(Plan.Count);
  switch (Plan.Shape) {
  case Form::Refused:
    if (Plan.Request.What == UnrollRequest::Counted)
      return "loop not unrolled by " + utostr(Plan.Request.Count);
    return Plan.Request.What == UnrollRequest::Full
               ? "loop not unrolled completely"
               : "loop not unrolled";
  case Form::Rolled:
    return "left rolled";
  case Form::Complete:
    return By + ", completely";
  case Form::Exact:
    return By + " exactly";
  case Form::Remainder:
    return By + " with a remainder";
  case Form::ExitsKept:
    return By + " with its exits kept";
  }
  llvm_unreachable("covered switch");
}

static std::string abbreviate(uint64_t Number) {
  if (Number < 1'000'000)
    return std::to_string(Number);
  return Number < 1'000'000'000 ? formatv("{0:F1}M", Number / 1e6).str()
                                : formatv("{0:F1}G", Number / 1e9).str();
}

static std::string explain(const RegisterBudget &Budget) {
  std::string Registers = utostr(Budget.Registers) + " registers";
  if (Budget.SetBy == RegisterBudget::BackEnd)
    return "with a batch, fewer of the kernel's threads would fit on a "
           "multiprocessor than a launch may need (launch bounds would allow "
           "it)";
  if (Budget.SetBy == RegisterBudget::Unchecked)
    return CannotAsk;
  if (Budget.SetBy == RegisterBudget::Useful)
    return "a batch fills at most " + Registers;
  if (Budget.SetBy == RegisterBudget::LaunchBounds)
    return "the launch bounds leave a batch " + Registers;
  if (Budget.SetBy == RegisterBudget::Occupancy)
    return "a batch of over " + Registers +
           " would cost a resident block (launch bounds allow that)";
  return "the largest block that can launch leaves a batch " + Registers +
         " (if yours is smaller, say so with __launch_bounds__ or "
         "reqd_work_group_size)";
}

static std::string explain(const Obstacle &Why, const RegisterBudget &Budget,
                           OperationInfo &Ops) {
  std::string Culprit = "an exit or an inner loop";
  if (Why.Culprit) {
    NV Named = describeObstacle(*Why.Culprit, Ops);
    Culprit = Named.Val;
    if (Named.Loc.isValid())
      Culprit += " on line " + utostr(Named.Loc.getLine());
  }
  std::string Publishes =
      Culprit + " may publish another thread's write to their memory";
  switch (Why.What) {
  case Obstacle::Alias:
    return Culprit +
           " may alias (use #pragma ivdep, or __restrict__ on distinct arrays)";
  case Obstacle::Barrier:
    return Publishes;
  case Obstacle::OutsideWriter:
    return Culprit +
           " may publish writes from outside the block, which the loop's "
           "barriers would pass on (load before the barriers by hand, or use "
           "__ldg on data that "
           "never changes)";
  case Obstacle::Caller:
    return Publishes +
           ", made in a caller (inline the function into its kernel)";
  case Obstacle::Address:
    return "an address or a condition depends on earlier work";
  case Obstacle::Nested:
    return "a load is in an inner loop, a switch or a compound condition";
  case Obstacle::Exit:
    return "they might not be reached after " + Culprit;
  case Obstacle::Registers:
    return explain(Budget);
  case Obstacle::Clock:
    return Culprit + " reads a clock, and may be timing them";
  }
  llvm_unreachable("covered switch");
}

std::string convergent_unroll::describeBatching(ArrayRef<LoadVerdict> Loads,
                                                const BatchPlan &Plan,
                                                OperationInfo &Ops) {
  if (Loads.size() < 2)
    return "";
  unsigned Batched = 0;
  SmallDenseSet<unsigned> Batches;
  for (const LoadVerdict &Load : Loads) {
    Batched += Load.Batch.has_value();
    if (Load.Batch)
      Batches.insert(*Load.Batch);
  }
  std::string Clause = "no loads batched";
  if (Batched)
    Clause = formatv("{0} of {1} loads issued {2}", Batched, Loads.size(),
                     Batches.size() == 1
                         ? "together"
                         : "in " + utostr(Batches.size()) + " batches");
  const LoadVerdict *First =
      find_if(Loads, [](const LoadVerdict &Load) { return Load.Hindered; });
  if (First != Loads.end())
    Clause += ": " + ::explain(*First->Hindered, Plan.Budget, Ops);
  return Plan.LoadsAhead ? Clause + ", one group ahead" : Clause;
}

namespace {

struct Words {
  std::string Reason;
  /// What the author can do about a refusal.
  std::string Cure = {};
};

} // namespace

static Words explain(Proof Why, const LoopPlan &Plan, OperationInfo &) {
  std::string Count = utostr(Plan.Count);
  std::string SameInWarp =
      "all lanes of a warp run the same number of iterations";
  switch (Why) {
  case Proof::ConstantBound:
    return {Plan.Count == 1 ? "what is left of it runs at most once"
                            : "it runs at most " + Count +
                                  " times, each in a copy of its own"};
  case Proof::CountDivides:
    return {"the count divides every thread's trip count"};
  case Proof::NoTies:
    return {"no operation in it ties threads together"};
  case Proof::NamedLanes:
    return {"its operations name their lanes, which meet in any copy"};
  case Proof::SameInBlock:
    return {"all threads of a block run the same number of iterations"};
  case Proof::SameInWarp:
    return {SameInWarp};
  case Proof::WholeWarpOperation:
    return {SameInWarp + ", since each has an operation that needs them all"};
  case Proof::SameIfWarpsFitRows:
    return {SameInWarp + " if the block's width is a multiple of the warp "
                         "size, which is checked"};
  case Proof::Vote:
    return {"the active lanes vote on whether all have " + Count +
            " iterations left"};
  case Proof::BlockBound:
    return {"the main loop runs only while every thread of the block has " +
            Count + " iterations left"};
  }
  llvm_unreachable("covered switch");
}

static Words explain(Unsafe Why, const LoopPlan &Plan, OperationInfo &Ops) {
  switch (Why) {
  case Unsafe::MalformedCount:
    return {"its llvm.loop.unroll.count is not one positive integer",
            "correct the metadata"};
  case Unsafe::Irreducible:
    return {"its control flow is irreducible",
            "remove the goto or case label that jumps into a loop"};
  case Unsafe::IndirectBranch:
    return {"it has an indirect branch",
            "replace the computed or asm goto with a switch"};
  case Unsafe::NoDuplicateCall:
    return {"it calls a noduplicate function",
            "mark the function convergent instead, or remove the pragma"};
  case Unsafe::TokenUsedAfter:
    return {"a convergence token from inside it is used after it",
            "move that use into the loop, or remove the pragma"};
  case Unsafe::UnusualEntryOrExit:
    return {"it is entered or left by an indirect branch or an exception",
            "use ordinary branches, or remove the pragma"};
  case Unsafe::FixedAsmName:
    return {"each copy of its asm would define '" + Plan.AsmName + "' again",
            "put %= in the name or, in PTX, braces around the statement"};
  case Unsafe::NoConstantBound:
    return {"its trip count has no constant bound",
            "give a count, or bound the loop with a constant"};
  case Unsafe::DeclinedByLLVM:
    return {"LLVM's unroller cannot copy it",
            "simplify the loop, or remove the pragma"};
  case Unsafe::NoTripCount:
    return {"its trip count cannot be computed"};
  case Unsafe::SignalBeforeShuffle:
    return {formatv("another lane may wait for {0}, and without exits ptxas "
                    "could move {1} above it",
                    describeObstacle(*Plan.Culprit, Ops).Val,
                    Plan.Tied.Ties == Scope::NamedLanes
                        ? describeObstacle(*Plan.Tied.Widest, Ops).Val
                        : "an operation on named lanes")};
  case Unsafe::LosesLaunch:
    return {"with its copies, fewer of the kernel's threads would fit on a "
            "multiprocessor than a launch may need",
            "launch bounds that say how many must fit would allow the count"};
  case Unsafe::LaunchUnchecked:
    return {CannotAsk};
  case Unsafe::LaneExchange:
    return {
        "its lanes may exchange data with only a shuffle or a vote in between"};
  case Unsafe::ActiveLanes:
    return {"__activemask() could find other lanes together in its copies",
            "name the lanes with __ballot_sync() before they part"};
  case Unsafe::TripsMayDiffer:
    return {formatv("{0} ties the {1} together, but trip counts may differ: "
                    "they depend on {2}",
                    describeObstacle(*Plan.Tied.Widest, Ops).Val,
                    getName(Plan.Tied.Ties),
                    describeObstacle(*Plan.Culprit, Ops).Val)};
  }
  llvm_unreachable("covered switch");
}

static Words explain(NotWorthIt Why, const LoopPlan &Plan, OperationInfo &Ops) {
  switch (Why) {
  case NotWorthIt::TooLarge:
  case NotWorthIt::NestTooLarge:
    return {abbreviate(Plan.Size) + " instructions" +
                (Why == NotWorthIt::TooLarge ? "" : " in its nest") +
                " would exceed the limit of " + utostr(Plan.SizeLimit),
            "use a smaller count, or raise -convergent-unroll-max-size"};
  case NotWorthIt::TooManyCopies:
    return {abbreviate(Plan.Size) +
                " copies of a body would exceed the limit of " +
                utostr(Plan.SizeLimit),
            "use a smaller count, or raise -convergent-unroll-max-size"};
  case NotWorthIt::CountOfOne:
    return {Plan.Request.From == UnrollRequest::Tuning
                ? "the tuning file sets its count to 1"
                : "an override sets its count to 1"};
  case NotWorthIt::TooLargeWithoutCount:
    return {abbreviate(Plan.Size) +
            " instructions would be over a quarter of the limit of " +
            utostr(Plan.SizeLimit)};
  case NotWorthIt::HoldsLoops:
    return {"it holds other loops"};
  case NotWorthIt::BodyTooLarge:
    return {"two copies would be more code than the target prefers"};
  case NotWorthIt::SeveralExitTests:
    return {"foreseeing more than one exit test costs registers"};
  case NotWorthIt::FewTrips:
    return {"a thread probably runs it only a few times"};
  case NotWorthIt::NoRoomForRemainder:
    return {"its copies' loads cannot overlap, and a main loop's registers "
            "would cost a resident block"};
  case NotWorthIt::NotOnGPU:
    return {"the cost model is for NVIDIA and AMD GPUs"};
  case NotWorthIt::NotInKernel:
    return {"it is not in a kernel, so the registers that it may use are not "
            "known"};
  case NotWorthIt::OptimizedForSize:
    return {"its function is optimised for size"};
  case NotWorthIt::InCountedLoop:
    return {
        "a loop around it is given a count, which would multiply its copies"};
  case NotWorthIt::NoLoads:
    return {"it does not wait for global memory"};
  case NotWorthIt::UnrolledByOthers:
    return {"LLVM or the back end unrolls it already"};
  case NotWorthIt::LargeBody:
    return {"its body is too large for copies to pay"};
  case NotWorthIt::LoadsStay:
    return {"its iterations' loads cannot overlap (" +
            describeBatching(Plan.Loads.Loads, Plan.Loads, Ops) + ")"};
  case NotWorthIt::Registers:
    return {
        "more loads in flight would cost more registers than they are worth"};
  }
  llvm_unreachable("covered switch");
}

std::string convergent_unroll::explain(Gain Why) {
  std::string Waits = "it waits for global memory, and ";
  switch (Why) {
  case Gain::RunTimeStride:
    return Waits +
           "its stride keeps LLVM and the back end from overlapping the loads";
  case Gain::Convergent:
    return Waits + "a barrier, a shuffle or asm keeps LLVM from unrolling it";
  case Gain::TooLargeForLLVM:
    return Waits + "its body is too large for LLVM to unroll";
  case Gain::Branches:
    return Waits + "its branches keep the back end from overlapping the loads";
  case Gain::TooFewCopies:
    return Waits + "LLVM would make too few copies to hide that";
  case Gain::ArrayInRegisters:
    return "it walks a private array, which can then be kept in registers";
  case Gain::ConstantTrips:
    return "its trip count is a small constant, and what depends on its "
           "counter folds";
  }
  llvm_unreachable("covered switch");
}

static bool keepsExits(Reason Why) {
  return is_contained<Reason>({Unsafe::NoTripCount, Unsafe::TripsMayDiffer,
                               Unsafe::SignalBeforeShuffle,
                               NotWorthIt::NoRoomForRemainder},
                              Why);
}

PlanText::PlanText(const LoopPlan &Plan, OperationInfo &Ops)
    : Batching(describeBatching(Plan.Loads.Loads, Plan.Loads, Ops)) {
  Words Own =
      std::visit([&](auto Why) { return ::explain(Why, Plan, Ops); }, Plan.Why);
  Reason = Own.Reason;
  if (Plan.Shape == Form::Refused)
    Cure = Own.Cure;
  if (Plan.Shape == Form::Rolled && keepsExits(Plan.Why))
    Reason = "copies that keep their exits are no faster, and " + Reason;
  else if (Plan.Shape == Form::Rolled &&
           std::holds_alternative<NotWorthIt>(Plan.Why) &&
           Plan.Request.What == UnrollRequest::Bare)
    Reason += ", and no count was given";
  if (Plan.Culprit)
    Obstacle = describeObstacle(*Plan.Culprit, Ops);
}

std::string convergent_unroll::getMessage(const LoopPlan &Plan,
                                          const PlanText &Text) {
  std::string Message = getHeadline(Plan) + ": " + Text.Reason;
  if (!Text.Cure.empty())
    Message += " (" + Text.Cure + ")";
  if (!Text.Batching.empty())
    Message += "; " + Text.Batching;
  return Message;
}
