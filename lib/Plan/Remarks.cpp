//===- Remarks.cpp - Says what a plan does, and why -----------------------===//

#include "ConvergentUnroll/Plan/Remarks.h"
#include "ConvergentUnroll/Analysis/SourceNames.h"
#include "ConvergentUnroll/Plan/Automatic.h"
#include "ConvergentUnroll/Plan/LoopKey.h"
#include "ConvergentUnroll/Support/Versions.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace convergent_unroll;
using ore::NV;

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
  if (unsigned Version = getVersionNumber(F))
    Text += " [version " + utostr(Version) + "]";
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

void RemarkWriter::report(const LoopLabel &Label, const AutomaticChoice &Choice,
                          OperationInfo &Ops) {
  if (!OptimizationRemarkEmitter::allowExtraAnalysis(*Label.F, PassName))
    return;
  const LoopPlan &Plan = Choice.Plan;
  PlanText Text(Plan, Ops);
  std::string Why = Choice.Expected ? explain(*Choice.Expected) : Text.Reason;
  const BasicBlock *Region = &Label.F->front();
  if (!Choice.Expected)
    return emit(
        Label,
        OptimizationRemarkMissed(PassName, "PassedOver", Label.Start, Region),
        "not chosen for unrolling: " + Why, NV("Reason", Why));

  if (!Ops.getTarget(*Label.F).hasMeasuredCostModel())
    Why += " (the model has not been measured on this target)";
  emit(Label, OptimizationRemark(PassName, "Chosen", Label.Start, Region),
       "chosen for unrolling: " + Why,
       {NV("Choice", Plan.Request.str()), NV("Count", Plan.Count),
        NV("Reason", Why)});
  report(Label, Plan, Text);
}

void RemarkWriter::reportDisabled(const LoopLabel &Label) {
  emit(Label,
       OptimizationRemarkMissed(PassName, "Disabled", Label.Start,
                                &Label.F->front()),
       "left rolled: its pragma, or -fno-unroll-loops, asks for that", {});
}

void RemarkWriter::reportLeftToLLVM(const LoopLabel &Label, unsigned Trips) {
  emit(Label,
       OptimizationRemark(PassName, "LeftToLLVM", Label.Start,
                          &Label.F->front()),
       "unrolled by " + utostr(Trips) + ", completely: stock LLVM does so too",
       {});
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
