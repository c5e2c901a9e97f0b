//===- Remarks.cpp - Says what a plan does, and why -----------------------===//

#include "ConvergentUnroll/Plan/Remarks.h"
#include "ConvergentUnroll/Analysis/SourceNames.h"
#include "ConvergentUnroll/Plan/Automatic.h"
#include "ConvergentUnroll/Plan/LoopKey.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace convergent_unroll;
using ore::NV;

static constexpr const char *NoFasterWithExits =
    "copies that keep their exits are no faster, and ";

LoopLabel::LoopLabel(const Loop &L, unsigned Ordinal)
    : F(L.getHeader()->getParent()), LoopID(L.getLoopID()),
      Start(L.getStartLoc()), Ordinal(Ordinal) {}

LoopLabel::LoopLabel(const Instruction &BackEdge, unsigned Ordinal)
    : F(BackEdge.getFunction()),
      LoopID(BackEdge.getMetadata(LLVMContext::MD_loop)),
      Start(BackEdge.getDebugLoc()), Ordinal(Ordinal) {
  for (const MDOperand &Operand : reverse(LoopID->operands()))
    if (const auto *Location = dyn_cast_or_null<DILocation>(Operand))
      Start = Location;
}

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

/// The reason, and the cure if the loop is refused.
static std::pair<std::string, std::string> explain(const LoopPlan &Plan,
                                                   OperationInfo &Ops) {
  std::string Count = utostr(Plan.Count);
  std::string SameInWarp =
      "all lanes of a warp run the same number of iterations";
  auto WithoutCount = [](const Twine &Why) {
    return std::pair((Why + ", and no count was given").str(), "");
  };
  switch (Plan.Why) {
  case Reason::MalformedCount:
    return {"its llvm.loop.unroll.count is not one positive integer",
            "correct the metadata"};
  case Reason::TooLarge:
  case Reason::NestTooLarge:
    return {abbreviate(Plan.Size) + " instructions" +
                (Plan.Why == Reason::TooLarge ? "" : " in its nest") +
                " would exceed the limit of " + utostr(Plan.SizeLimit),
            "use a smaller count, or raise -convergent-unroll-max-size"};
  case Reason::TooManyCopies:
    return {abbreviate(Plan.Size) +
                " copies of a body would exceed the limit of " +
                utostr(Plan.SizeLimit),
            "use a smaller count, or raise -convergent-unroll-max-size"};
  case Reason::Irreducible:
    return {"its control flow is irreducible",
            "remove the goto or case label that jumps into a loop"};
  case Reason::IndirectBranch:
    return {"it has an indirect branch",
            "replace the computed or asm goto with a switch"};
  case Reason::NoDuplicateCall:
    return {"it calls a noduplicate function",
            "mark the function convergent instead, or remove the pragma"};
  case Reason::TokenUsedAfter:
    return {"a convergence token from inside it is used after it",
            "move that use into the loop, or remove the pragma"};
  case Reason::UnusualEntryOrExit:
    return {"it is entered or left by an indirect branch or an exception",
            "use ordinary branches, or remove the pragma"};
  case Reason::FixedAsmName:
    return {"each copy of its asm would define '" + Plan.AsmName + "' again",
            "put %= in the name or, in PTX, braces around the statement"};
  case Reason::NoConstantBound:
    return {"its trip count has no constant bound",
            "give a count, or bound the loop with a constant"};
  case Reason::DeclinedByLLVM:
    return {"LLVM's unroller cannot copy it",
            "simplify the loop, or remove the pragma"};
  case Reason::CountOfOne:
    return {Plan.Request.From == UnrollRequest::Tuning
                ? "the tuning file sets its count to 1"
                : "an override sets its count to 1",
            ""};
  case Reason::TooLargeWithoutCount:
    return WithoutCount(
        abbreviate(Plan.Size) +
        " instructions would be over a quarter of the limit of " +
        Twine(Plan.SizeLimit));
  case Reason::HoldsLoops:
    return WithoutCount("it holds other loops");
  case Reason::BodyTooLarge:
    return WithoutCount(
        "two copies would be more code than the target prefers");
  case Reason::SeveralExitTests:
    return WithoutCount("foreseeing more than one exit test costs registers");
  case Reason::FewTrips:
    return WithoutCount("a thread probably runs it only a few times");
  case Reason::ConstantBound:
    return {Plan.Count == 1 ? "what is left of it runs at most once"
                            : "it runs at most " + Count +
                                  " times, each in a copy of its own",
            ""};
  case Reason::CountDivides:
    return {"the count divides every thread's trip count", ""};
  case Reason::NoTies:
    return {"no operation in it ties threads together", ""};
  case Reason::NamedLanes:
    return {"its operations name their lanes, which meet in any copy", ""};
  case Reason::SameInBlock:
    return {"all threads of a block run the same number of iterations", ""};
  case Reason::SameInWarp:
    return {SameInWarp, ""};
  case Reason::WholeWarpOperation:
    return {SameInWarp + ", since each has an operation that needs them all",
            ""};
  case Reason::SameIfWarpsFitRows:
    return {SameInWarp + " if the block's width is a multiple of the warp "
                         "size, which is checked",
            ""};
  case Reason::Vote:
    return {"the active lanes vote on whether all have " + Count +
                " iterations left",
            ""};
  case Reason::BlockBound:
    return {"the main loop runs only while every thread of the block has " +
                Count + " iterations left",
            ""};
  case Reason::NoTripCount:
    return {"its trip count cannot be computed", ""};
  case Reason::SignalBeforeShuffle:
    return {formatv("another lane may wait for {0}, and without exits ptxas "
                    "could move {1} above it",
                    describeObstacle(*Plan.Culprit, Ops).Val,
                    Plan.Tied.Ties == Scope::NamedLanes
                        ? describeObstacle(*Plan.Tied.Widest, Ops).Val
                        : "an operation on named lanes"),
            ""};
  case Reason::NoRoomForRemainder:
    return {"its copies' loads cannot overlap, and a main loop's registers "
            "would cost a resident block",
            ""};
  case Reason::TripsMayDiffer:
    return {formatv("{0} ties the {1} together, but trip counts may differ: "
                    "they depend on {2}",
                    describeObstacle(*Plan.Tied.Widest, Ops).Val,
                    getName(Plan.Tied.Ties),
                    describeObstacle(*Plan.Culprit, Ops).Val),
            ""};
  }
  llvm_unreachable("covered switch");
}

static std::string explain(const RegisterBudget &Budget) {
  std::string Registers = utostr(Budget.Registers) + " registers";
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

/// What becomes of \p Loads, which are some of those of \p Plan.
static std::string describeBatching(ArrayRef<LoadVerdict> Loads,
                                    const BatchPlan &Plan, OperationInfo &Ops) {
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
    Clause += ": " + explain(*First->Hindered, Plan.Budget, Ops);
  return Plan.LoadsAhead ? Clause + ", one group ahead" : Clause;
}

PlanText::PlanText(const LoopPlan &Plan, OperationInfo &Ops)
    : Batching(describeBatching(Plan.Loads.Loads, Plan.Loads, Ops)) {
  std::tie(Reason, Cure) = explain(Plan, Ops);
  if (Plan.Shape == Form::Rolled &&
      is_contained({Reason::NoTripCount, Reason::TripsMayDiffer,
                    Reason::SignalBeforeShuffle, Reason::NoRoomForRemainder},
                   Plan.Why))
    Reason = NoFasterWithExits + Reason;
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

void RemarkWriter::emit(const LoopLabel &Label,
                        DiagnosticInfoIROptimization &&Remark,
                        StringRef Message, ArrayRef<NV> Fields) {
  const Function &F = *Label.F;
  if (Target::getKernelOfBody(F) && F.use_empty())
    return;
  StringRef Key = getLoopKey(Label.LoopID);
  const DILocation *Start = Label.Start;
  const Metadata *Identity = Label.LoopID;
  if (Start)
    Identity = DILocation::get(F.getContext(), Start->getLine(),
                               Start->getColumn(), Start->getScope());
  else if (!Key.empty())
    Identity = MDString::get(F.getContext(), Key);
  if (!Said.insert({&F, Identity, Message.str()}).second)
    return;

  std::string Text = Message.str();
  if (!Start)
    Text += " [" +
            (Label.Ordinal ? "loop " + utostr(Label.Ordinal) : "a loop") +
            " of '" + getSourceName(F) + "']";
  Remark << Text << ore::setExtraArgs();
  for (const NV &Field : Fields)
    Remark << Field;
  if (!Key.empty())
    Remark << NV("Key", Key);
  OptimizationRemarkEmitter(&F, nullptr).emit(Remark);
}

void RemarkWriter::report(const LoopLabel &Label, const LoopPlan &Plan,
                          OperationInfo &Ops) {
  if (Plan.Shape == Form::Refused ||
      OptimizationRemarkEmitter::allowExtraAnalysis(*Label.F, PassName))
    report(Label, Plan, PlanText(Plan, Ops));
}

void RemarkWriter::report(const LoopLabel &Label, const LoopPlan &Plan,
                          const PlanText &Text) {
  std::string Message = getMessage(Plan, Text);
  static constexpr StringLiteral Forms[] = {
      "refused", "rolled", "complete", "exact", "remainder", "exits-kept"};
  SmallVector<NV, 8> Fields{
      NV("Requested", Plan.Request.str()), NV("Applied", Plan.Count),
      NV("Form", Forms[unsigned(Plan.Shape)]), NV("Reason", Text.Reason),
      NV("Scope", getName(Plan.Tied.Ties))};
  if (!Text.Cure.empty())
    Fields.emplace_back("Cure", Text.Cure);
  if (Text.Obstacle)
    Fields.push_back(*Text.Obstacle);
  if (!Text.Batching.empty())
    Fields.emplace_back("Batching", Text.Batching);

  const BasicBlock *Region = &Label.F->front();
  if (Plan.Shape == Form::Refused)
    emit(Label,
         DiagnosticInfoOptimizationFailure(PassName, "Refused", Label.Start,
                                           Region),
         Message, Fields);
  else
    emit(Label,
         OptimizationRemark(PassName,
                            Plan.unrolls() ? "Unrolled" : "LeftRolled",
                            Label.Start, Region),
         Message, Fields);
}

static std::string explain(AutomaticChoice::Kind Why, const PlanText &Text) {
  std::string Waits = "it waits for global memory, and ";
  switch (Why) {
  case AutomaticChoice::RunTimeStride:
    return Waits +
           "its stride keeps LLVM and the back end from overlapping the loads";
  case AutomaticChoice::Convergent:
    return Waits + "a barrier, a shuffle or asm keeps LLVM from unrolling it";
  case AutomaticChoice::TooLargeForLLVM:
    return Waits + "its body is too large for LLVM to unroll";
  case AutomaticChoice::Branches:
    return Waits + "its branches keep the back end from overlapping the loads";
  case AutomaticChoice::TooFewCopies:
    return Waits + "LLVM would make too few copies to hide that";
  case AutomaticChoice::ArrayInRegisters:
    return "it walks a private array, which can then be kept in registers";
  case AutomaticChoice::ConstantTrips:
    return "its trip count is a small constant, and what depends on its "
           "counter folds";
  case AutomaticChoice::NotOnGPU:
    return "the cost model is for NVIDIA and AMD GPUs";
  case AutomaticChoice::NotInKernel:
    return "it is not in a kernel, so the registers that it may use are not "
           "known";
  case AutomaticChoice::OptimizedForSize:
    return "its function is optimised for size";
  case AutomaticChoice::InCountedLoop:
    return "a loop around it is given a count, which would multiply its copies";
  case AutomaticChoice::HoldsLoops:
    return "it holds other loops";
  case AutomaticChoice::NoLoads:
    return "it does not wait for global memory";
  case AutomaticChoice::UnrolledByOthers:
    return "LLVM or the back end unrolls it already";
  case AutomaticChoice::FewTrips:
    return "a thread probably runs it only a few times";
  case AutomaticChoice::LargeBody:
    return "its body is too large for copies to pay";
  case AutomaticChoice::CannotUnroll:
    return Text.Reason;
  case AutomaticChoice::KeepsExits:
    return NoFasterWithExits + Text.Reason;
  case AutomaticChoice::LoadsStay:
    return "its iterations' loads cannot overlap (" + Text.Batching + ")";
  case AutomaticChoice::Registers:
    return "more loads in flight would cost more registers than they are worth";
  }
  llvm_unreachable("covered switch");
}

void RemarkWriter::report(const LoopLabel &Label, const AutomaticChoice &Choice,
                          OperationInfo &Ops) {
  if (!OptimizationRemarkEmitter::allowExtraAnalysis(*Label.F, PassName))
    return;
  PlanText Text = Choice.Plan ? PlanText(*Choice.Plan, Ops) : PlanText();
  std::string Why = explain(Choice.Why, Text);
  const BasicBlock *Region = &Label.F->front();
  if (!Choice.isChosen())
    return emit(
        Label,
        OptimizationRemarkMissed(PassName, "PassedOver", Label.Start, Region),
        "not chosen for unrolling: " + Why, NV("Reason", Why));

  const LoopPlan &Plan = *Choice.Plan;
  if (!Ops.getTarget(*Label.F).addressesByPointer())
    Why += " (the model has not been measured on this target)";
  emit(Label, OptimizationRemark(PassName, "Chosen", Label.Start, Region),
       "chosen for unrolling: " + Why,
       {NV("Choice", Plan.Request.str()), NV("Count", Plan.Count),
        NV("Reason", Why)});
  report(Label, Plan, Text);
}

void convergent_unroll::reportUnrolledLoads(const BatchPlan &Plan,
                                            OperationInfo &Ops) {
  for (ArrayRef<LoadVerdict> Rest = Plan.Loads; !Rest.empty();) {
    ArrayRef<LoadVerdict> OfLoop =
        Rest.take_while([&](const LoadVerdict &Load) {
          return Load.FromLoop == Rest.front().FromLoop;
        });
    Rest = Rest.drop_front(OfLoop.size());
    const auto *First = cast<Instruction>(OfLoop.front().Load.first);
    if (OfLoop.size() > 1)
      OptimizationRemarkEmitter(First->getFunction(), nullptr).emit([&] {
        return OptimizationRemarkAnalysis(PassName, "Batched", First)
               << "in a completely unrolled loop, "
               << describeBatching(OfLoop, Plan, Ops);
      });
  }
}

void convergent_unroll::reportRegisterCap(const Function &Kernel,
                                          unsigned Registers) {
  OptimizationRemarkEmitter(&Kernel, nullptr).emit([&] {
    return OptimizationRemarkAnalysis(PassName, "RegisterCap", &Kernel)
           << "'" << getSourceName(Kernel) << "' is held to "
           << NV("Registers", Registers)
           << " registers, so that unrolling costs it no threads (launch "
              "bounds replace this cap)";
  });
}
