//===- Unroller.cpp - Meets or refuses the requests left ------------------===//
//
// Facts, then a decision, then a rewrite. Loops that unroll completely go
// first, since their copies are part of what other plans are about. Then all
// functions are planned, and then each is reported and rewritten.
//
//===----------------------------------------------------------------------===//

#include "ConvergentUnroll/Transforms/Unroller.h"
#include "ConvergentUnroll/Analysis/Threads/Waiting.h"
#include "ConvergentUnroll/Plan/Canonical.h"
#include "ConvergentUnroll/Plan/FunctionPlan.h"
#include "ConvergentUnroll/Support/Versions.h"
#include "ConvergentUnroll/Transforms/LatchAnchors.h"
#include "ConvergentUnroll/Transforms/Unroll/CompleteUnroll.h"
#include "ConvergentUnroll/Transforms/Unroll/Rewrite.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"

using namespace llvm;
using namespace convergent_unroll;

namespace {

class Unroller {
public:
  Unroller(ModuleContext Context, const Restraints &Held,
           FunctionAnalysisManager &FAM)
      : Context(Context), Held(Held), FAM(FAM) {}

  bool run(ArrayRef<Function *> Functions);

private:
  bool canonicalize(Function &F);
  void reportLoopsKeptRolled(Function &F);
  void numberLoops(Function &F);
  bool unrollInnermostCompletely(Function &F);
  void report(Function &F, const FunctionPlan &Plan);

  ModuleContext Context;
  const Restraints &Held;
  FunctionAnalysisManager &FAM;
  RemarkWriter Remarks;
};

} // namespace

bool Unroller::canonicalize(Function &F) {
  return canonicalizeLoops(
      F, [&](const Loop &L) { return getsPlan(L, Context); }, FAM);
}

void Unroller::reportLoopsKeptRolled(Function &F) {
  // At -O1 clang disables unrolling for every loop.
  if (Context.Options.OptLevel < 2 ||
      !OptimizationRemarkEmitter::allowExtraAnalysis(F, PassName))
    return;
  for (const Loop *L : FAM.getResult<LoopAnalysis>(F).getLoopsInPreorder())
    if (isKeptRolledByAuthor(*L) && isOurs(*L) && !Context.Asked.get(*L))
      Remarks.reportDisabled(LoopLabel(*L, 0));
}

/// Settles what `KERNEL#2` names before any decision depends on it.
void Unroller::numberLoops(Function &F) {
  unsigned Ordinal = 0;
  for (Loop *L : FAM.getResult<LoopAnalysis>(F).getLoopsInPreorder())
    if (std::optional<UnrollRequest> Request =
            Context.Asked.get(*L, Ordinal + 1))
      deferRequest(*L, *Request, ++Ordinal);
}

/// Unrolls completely the loops that should be, and that hold no other such
/// loop. Gives whether there were any, since more may have constant bounds now.
bool Unroller::unrollInnermostCompletely(Function &F) {
  LoopAnalyses A{Context.Ops,
                 FAM.getResult<LoopAnalysis>(F),
                 FAM.getResult<ScalarEvolutionAnalysis>(F),
                 FAM.getResult<DominatorTreeAnalysis>(F),
                 FAM.getResult<AssumptionAnalysis>(F),
                 FAM.getResult<TargetIRAnalysis>(F),
                 /*AA=*/nullptr};
  UnrollLimits Limits(Context, F, FAM);
  SmallPtrSet<const Loop *, 8> HoldsOne;
  SmallVector<std::pair<Loop *, LoopPlan>, 0> Plans;
  SmallVector<Loop *> OuterFirst = A.LI.getLoopsInPreorder();
  for (Loop *L : reverse(OuterFirst)) {
    std::optional<UnrollRequest> Request = Context.Asked.get(*L);
    if (!Request || HoldsOne.contains(L))
      continue;
    Request->BatchLoads &= Context.Options.batchesLoadsIn(F);
    std::optional<LoopPlan> Plan =
        planCompleteUnrolling(*L, *Request, Limits, Context.Ops);
    if (!Plan)
      continue;
    Plans.emplace_back(L, std::move(*Plan));
    for (const Loop *Outer = L; Outer; Outer = Outer->getParentLoop())
      HoldsOne.insert(Outer);
  }

  for (auto &[L, Plan] : reverse(Plans)) {
    LoopLabel Label(*L, getOrdinal(*L));
    unrollCompletely(*L, Plan, A);
    Remarks.report(Label, Plan, Context.Ops);
  }
  if (!Plans.empty())
    FAM.invalidate(F, PreservedAnalyses::none());
  return !Plans.empty();
}

void Unroller::report(Function &F, const FunctionPlan &Plan) {
  for (Loop *L : FAM.getResult<LoopAnalysis>(F).getLoopsInPreorder()) {
    LoopLabel Label(*L, getOrdinal(*L));
    if (auto Choice = Plan.Choices.find(L); Choice != Plan.Choices.end())
      Remarks.report(Label, Choice->second, Context.Ops);
    else if (const auto *Own = Plan.Loops.find(L); Own != Plan.Loops.end())
      Remarks.report(Label, Own->second, Context.Ops);
  }
  for (const UnrolledLoads &Loads : Plan.Unrolled)
    reportUnrolledLoads(Loads.Plan, Context.Ops);
  if (Plan.RegisterCap)
    reportRegisterCap(F, Plan.RegisterCap);
}

/// Why \p F, if it is a version, must not be merged into its kernel; empty if
/// it may.
static StringRef findWhyToDrop(Function &F, Restraint Level, OperationInfo &Ops,
                               FunctionAnalysisManager &FAM) {
  if (!getKernelOfVersion(F))
    return "";
  // In straight-line code ptxas moves a shuffle above the store on which its
  // partner spins. Any loop that the facts have removed may have prevented
  // that.
  if (Ops.summarize(F).namesLanes() &&
      maySpin(F, Publication::WithinBlock, Ops, FAM.getResult<LoopAnalysis>(F),
              FAM.getResult<ScalarEvolutionAnalysis>(F)))
    return "a thread may spin on its partner in a shuffle or a vote, and could "
           "hang without the loops that the facts remove";
  if (Level == Restraint::Unchecked)
    return "the back end cannot be asked whether it would still launch (launch "
           "bounds would allow it)";
  if (Level > Restraint::Unchecked)
    return "it would lose its largest block, or spill to keep it (launch "
           "bounds would allow it)";
  return "";
}

/// A version without a body is not merged into its kernel.
static void dropVersion(Function &Version, StringRef Why,
                        FunctionAnalysisManager &FAM) {
  warn(*getKernelOfVersion(Version), "NotSpecialised",
       "'" + getSourceName(Version) + "' does not get its version " +
           Twine(getVersionNumber(Version)) + ": " + Why);
  FAM.clear(Version, Version.getName());
  Version.deleteBody();
}

bool Unroller::run(ArrayRef<Function *> Functions) {
  bool Changed = false;
  SmallVector<Function *> Work;
  for (Function *F : Functions) {
    if (F->isDeclaration() || F->hasOptNone())
      continue;
    if (StringRef Why = findWhyToDrop(*F, Held.lookup(F->getName()).Level,
                                      Context.Ops, FAM);
        !Why.empty()) {
      dropVersion(*F, Why, FAM);
      Changed = true;
      continue;
    }
    if (removeAnchors(*F)) {
      FAM.invalidate(*F, PreservedAnalyses::allInSet<CFGAnalyses>());
      Changed = true;
    }
    reportLoopsKeptRolled(*F);
    bool HasLoops = false;
    if (hasRequests(*F) || Context.Asked.namesLoops() ||
        Context.Options.Automatic) {
      Changed |= refuseIrreducibleCycles(*F, FAM, Remarks, Context.Ops);
      HasLoops = canonicalize(*F);
    }
    if (HasLoops) {
      numberLoops(*F);
      while (Held.lookup(F->getName()).Level != Restraint::Rolled &&
             unrollInnermostCompletely(*F))
        canonicalize(*F);
    }
    if (HasLoops || Held.lookup(F->getName()).Cap ||
        (Context.Options.Automatic && Target::isDevice(*F->getParent())) ||
        (Context.Options.batchesLoadsIn(*F) && hasMarkedLoads(*F)))
      Work.push_back(F);
  }

  std::vector<FunctionPlan> Plans = planFunctions(Work, Context, Held, FAM);
  for (auto [F, Plan] : zip_equal(Work, Plans))
    report(*F, Plan);
  for (auto [F, Plan] : zip_equal(Work, Plans))
    rewriteFunction(*F, Plan, Context.Ops, FAM);
  return Changed || !Work.empty();
}

bool convergent_unroll::unrollFunctions(ArrayRef<Function *> Functions,
                                        ModuleContext Context,
                                        const Restraints &Held,
                                        FunctionAnalysisManager &FAM) {
  return Unroller(Context, Held, FAM).run(Functions);
}
