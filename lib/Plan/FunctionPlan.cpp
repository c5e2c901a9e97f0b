//===- FunctionPlan.cpp - All that will be done to a function -------------===//
//
// A plan is always made from the very code that the rewrite will start from.
// Where a nest stays rolled, what was hoisted out of it goes back, and since
// other plans may have looked at that, the rest of the function is planned
// again.
//
//===----------------------------------------------------------------------===//

#include "ConvergentUnroll/Plan/FunctionPlan.h"
#include "ConvergentUnroll/Plan/LoopKey.h"
#include "ConvergentUnroll/Plan/RegisterCap.h"
#include "ConvergentUnroll/Plan/Remarks.h"
#include "ConvergentUnroll/Support/Versions.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/IR/StructuralHash.h"
#include "llvm/Support/Debug.h"

using namespace llvm;
using namespace convergent_unroll;

#define DEBUG_TYPE "convergent-unroll"

STATISTIC(NumPlannedAgain, "Functions planned again without a hoist");

bool convergent_unroll::getsPlan(const Loop &L, ModuleContext Context) {
  return Context.Asked.get(L) ||
         (Context.Options.Automatic && isOpenToChoice(L) &&
          !findReasonToSkip(L, Context.Ops));
}

static void planLoop(Loop &L, FunctionPlan &Plan, PlanningContext Context) {
  std::optional<UnrollRequest> Request = Context.Asked.get(L);
  if (Context.Options.Automatic &&
      (Request ? Request->What == UnrollRequest::Bare : isOpenToChoice(L))) {
    AutomaticChoice Choice = chooseCount(L, Context);
    if (Choice.Expected)
      Plan.Loops.insert({&L, Choice.Plan});
    // A bare pragma that is passed over still gets what it would have.
    if (Choice.Expected || !Request) {
      Plan.Choices.try_emplace(&L, std::move(Choice));
      return;
    }
  }
  if (Request)
    Plan.Loops.insert({&L, makePlan(L, *Request, Context)});
}

/// The copies of a loop batch the loads of completely unrolled loops in it
/// along with their own. A remainder is no copy, so it needs batches of its
/// own, which must not cost more registers than the main loop was allowed.
static std::vector<UnrolledLoads> planUnrolledBatches(Function &F,
                                                      const FunctionPlan &Plan,
                                                      Restraint Held,
                                                      ModuleFacts &Facts) {
  auto FindUnrolling = [&](const Loop *Home) -> const LoopPlan * {
    const auto *Own = Plan.Loops.find(const_cast<Loop *>(Home));
    return Own != Plan.Loops.end() && Own->second.unrolls() ? &Own->second
                                                            : nullptr;
  };
  std::vector<UnrolledLoads> Unrolled =
      planUnrolledLoads(F, Held, Facts, [&](const Loop *Home) {
        const LoopPlan *Own = FindUnrolling(Home);
        return Own &&
               (Own->Shape != Form::Remainder || !Own->Request.BatchLoads);
      });
  erase_if(Unrolled, [&](const UnrolledLoads &Each) {
    const LoopPlan *Own = FindUnrolling(Each.Home);
    return Own && any_of(Each.Plan.Batches, [&](const LoadBatch &Batch) {
             return Batch.Registers > Own->Loads.Budget.Registers;
           });
  });
  return Unrolled;
}

namespace {

class FunctionPlanner {
public:
  FunctionPlanner(Function &F, FunctionPlan &Plan, FunctionRestraint Held)
      : F(&F), Plan(&Plan), Held(Held) {}

  void plan(ModuleContext Context, ModuleFacts &Facts);
  /// Gives whether the plan is final.
  bool settle(FunctionAnalysisManager &FAM);

private:
  bool staysRolled(const Loop &L) const {
    return RolledNests.contains(L.getOutermostLoop());
  }

  Function *F;
  FunctionPlan *Plan;
  FunctionRestraint Held;
  /// These keep their first verdict, which a hoist may have made more exact.
  SmallPtrSet<const Loop *, 8> RolledNests;
};

} // namespace

void FunctionPlanner::plan(ModuleContext Context, ModuleFacts &Facts) {
  Plan->Loops.remove_if(
      [&](const auto &Entry) { return !staysRolled(*Entry.first); });
  for (Loop *L : Facts.FAM.getResult<LoopAnalysis>(*F).getLoopsInPreorder()) {
    if (staysRolled(*L))
      continue;
    Plan->Choices.erase(L);
    planLoop(*L, *Plan, {Context, Facts, Plan->Preheaders, Held.Level});
  }

  LLVM_DEBUG({
    for (const auto &[L, Own] : Plan->Loops)
      dbgs() << "Loop " << getLoopKey(L->getLoopID()) << " in " << F->getName()
             << ": " << getMessage(Own, PlanText(Own, Facts.Ops)) << '\n';
  });

  if (Context.Options.batchesLoadsIn(*F))
    Plan->Unrolled = planUnrolledBatches(*F, *Plan, Held.Level, Facts);
  // The author's own limit, and a tuned cap, replace the planner's.
  if (Held.Cap)
    Plan->RegisterCap = *Held.Cap;
  else if (mayCapRegisters(*F, Context) && !getKernelOfVersion(*F) &&
           !Context.Options.BackEnd.getUsersRegisterLimit() &&
           !Context.Asked.Tuned.RegisterCaps.contains(F->getName()))
    Plan->RegisterCap = planRegisterCap(*F, Plan->Loops, Facts.Ops, Facts.FAM);
}

bool FunctionPlanner::settle(FunctionAnalysisManager &FAM) {
  const auto &LI = FAM.getResult<LoopAnalysis>(*F);
  RolledNests.insert(LI.begin(), LI.end());
  for (const auto &[L, Own] : Plan->Loops)
    if (Own.unrolls())
      RolledNests.erase(L->getOutermostLoop());
  if (!Plan->Preheaders.cancel([&](const Loop &L) { return staysRolled(L); }))
    return true;
  LLVM_DEBUG(dbgs() << "Planning " << F->getName()
                    << " again, without the hoists of its rolled nests\n");
  ++NumPlannedAgain;
  FAM.invalidate(*F, PreservedAnalyses::allInSet<CFGAnalyses>());
  return false;
}

[[maybe_unused]] static hash_code hashCode(ArrayRef<Function *> Functions) {
  hash_code Hash(0);
  for (const Function *F : Functions)
    Hash = hash_combine(Hash, StructuralHash(*F, /*DetailedHash=*/true));
  return Hash;
}

std::vector<FunctionPlan>
convergent_unroll::planFunctions(ArrayRef<Function *> Functions,
                                 ModuleContext Context, const Restraints &Held,
                                 FunctionAnalysisManager &FAM) {
#ifndef NDEBUG
  hash_code Before = hashCode(Functions);
#endif
  std::vector<FunctionPlan> Plans;
  Plans.reserve(Functions.size());
  for (Hoisting &Preheaders : tryHoisting(
           Functions, [&](const Loop &L) { return getsPlan(L, Context); },
           Context.Ops, FAM))
    Plans.push_back({std::move(Preheaders)});

  std::vector<FunctionPlanner> Pending;
  for (auto [F, Plan] : zip_equal(Functions, Plans))
    Pending.emplace_back(*F, Plan, Held.lookup(F->getName()));
  while (!Pending.empty()) {
    ModuleFacts Facts(FAM, Context.Ops);
    for (FunctionPlanner &Planner : Pending)
      Planner.plan(Context, Facts);
    erase_if(Pending,
             [&](FunctionPlanner &Planner) { return Planner.settle(FAM); });
  }

  for (FunctionPlan &Plan : Plans)
    Plan.Preheaders.undo();
  assert(hashCode(Functions) == Before && "planning must change nothing");
  return Plans;
}
