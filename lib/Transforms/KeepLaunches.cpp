//===- KeepLaunches.cpp - No kernel loses a launch ------------------------===//

#include "ConvergentUnroll/Transforms/KeepLaunches.h"
#include "ConvergentUnroll/Analysis/Threads/CallSites.h"
#include "ConvergentUnroll/Analysis/Threads/Waiting.h"
#include "ConvergentUnroll/Plan/FunctionPlan.h"
#include "ConvergentUnroll/Plan/RegisterCap.h"
#include "ConvergentUnroll/Support/Markers.h"
#include "ConvergentUnroll/Support/Versions.h"
#include "ConvergentUnroll/Transforms/Ivdep/AnnotationPasses.h"
#include "ConvergentUnroll/Transforms/Specialise/SpecialisePasses.h"
#include "ConvergentUnroll/Transforms/TunedChoices.h"
#include "ConvergentUnroll/Transforms/UnrollPasses.h"
#include "ConvergentUnroll/Transforms/Unroller.h"
#include "llvm/Support/CommandLine.h"

using namespace llvm;
using namespace convergent_unroll;

AnalysisKey StockAnalysis::Key;

static cl::opt<unsigned>
    HarmlessSpills("convergent-unroll-harmless-spills", cl::Hidden,
                   cl::init(32),
                   cl::desc("The bytes that a register cap may spill before a "
                            "batch is given up instead"));

static cl::opt<unsigned>
    MaxTrialSize("convergent-unroll-max-trial-size", cl::Hidden,
                 cl::init(10000),
                 cl::desc("The instructions from which a kernel is capped "
                          "without a trial, which could take ptxas minutes"));

namespace {

/// A kernel whose launches unrolling could cost, and what is being tried.
struct Kernel {
  Function *F;
  FunctionSet WithCallees;
  bool WaitsForBlocks;
  bool CanCap;
  FunctionRestraint Trying = {};
  /// Whether the last trial gave it a cap.
  bool HasCap = false;
  /// Whether the last trial left it out for its size.
  bool IsHuge = false;
  bool DropsVersions = false;
  /// Whether it fits, or nothing more can be tried.
  bool IsSettled = false;
};

class LaunchKeeper {
public:
  LaunchKeeper(Module &M, ArrayRef<Function *> Functions, ModuleContext Context,
               const ModuleCopy *Stock, FunctionAnalysisManager &FAM)
      : M(M), Functions(Functions), Context(Context), Stock(Stock), FAM(FAM) {}
  Restraints run();

private:
  void findKernels();
  Restraints getRestraints() const;
  std::optional<KernelUsages> tryOut(const ModuleCopy &Current);
  void compileStock(ArrayRef<Kernel *> InDoubt);
  void recoverFromFailure();
  bool keepsOccupancy(const Kernel &K) const;
  bool hasUntimedCap(const Kernel &K) const;
  bool needsNoComparison(const Kernel &K, KernelUsage Usage) const;
  unsigned getCapFor(const Kernel &K, unsigned Warps) const;
  void judge(Kernel &K, KernelUsage Usage);
  void stepBack(Kernel &K, unsigned Warps);

  Module &M;
  ArrayRef<Function *> Functions;
  ModuleContext Context;
  const ModuleCopy *Stock;
  FunctionAnalysisManager &FAM;
  std::vector<Kernel> Kernels;
  /// Functions that kernels out of sight may call.
  SmallVector<Function *> Exposed;
  KernelUsages StockUsages;
};

} // namespace

static void giveUpAsking(Kernel &K) {
  K.Trying.Level = std::max(K.Trying.Level, Restraint::Unchecked);
  // Only a cap holds what the automatic mode has unrolled completely.
  K.Trying.Cap = K.F->hasFnAttribute(marker::WantsCap)
                     ? std::nullopt
                     : std::optional<unsigned>(0);
  K.IsSettled = true;
}

static bool callsUnknownFunction(const Function &F, OperationInfo &Ops) {
  return any_of(instructions(F), [&](const Instruction &I) {
    const auto *Call = dyn_cast<CallBase>(&I);
    const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
    return Callee && Callee->isDeclaration() && !Callee->isIntrinsic() &&
           !isProvidedByPtxas(Callee->getName()) &&
           !Ops.getTarget(F).describe(*Call);
  });
}

/// Whether \p K must keep all its resident warps, and not only enough for its
/// largest block. The automatic mode promises that where it has not been timed.
bool LaunchKeeper::keepsOccupancy(const Kernel &K) const {
  return K.WaitsForBlocks ||
         (Context.Options.Automatic && K.Trying.Level == Restraint::None &&
          !Context.Ops.getTarget(*K.F).hasMeasuredCostModel());
}

void LaunchKeeper::findKernels() {
  SmallPtrSet<const Function *, 16> MayChange;
  for (Function *F : Functions)
    if (!F->isDeclaration() && !F->hasOptNone() &&
        (F->hasFnAttribute(marker::Changed) ||
         Context.Asked.Tuned.RegisterCaps.lookup(F->getName()) ||
         any_of(FAM.getResult<LoopAnalysis>(*F).getLoopsInPreorder(),
                [&](const Loop *L) { return getsPlan(*L, Context); })))
      MayChange.insert(F);
  if (MayChange.empty())
    return;

  const BackEndFlags &Flags = Context.Options.BackEnd;
  for (Function &F : M) {
    const Target &T = Context.Ops.getTarget(F);
    if (F.isDeclaration() || !T.getRegisterBudget() || !isReadyForBackEnd(F) ||
        Target::getKernelOfBody(F) || getKernelOfVersion(F))
      continue;
    if (!T.isKernel()) {
      if (T.getWarpsAtRisk() && (Flags.IsRelocatable || isAddressTaken(F)))
        Exposed.push_back(&F);
      continue;
    }
    SmallVector<Function *, 1> Bodies = findVersions(F);
    Bodies.push_back(&F);
    FunctionSet Reached = findWithCallees(Bodies);
    if (none_of(Reached, [&](Function *G) { return MayChange.contains(G); }))
      continue;
    // What such a kernel needs is known only once it is linked.
    bool IsPartial = T.needsPtxas() && any_of(Reached, [&](const Function *G) {
                       return callsUnknownFunction(*G, Context.Ops);
                     });
    Kernel K{&F, std::move(Reached),
             !IsPartial && maySpin(F, Publication::Anyone, Context.Ops,
                                   FAM.getResult<LoopAnalysis>(F),
                                   FAM.getResult<ScalarEvolutionAnalysis>(F)),
             mayCapRegisters(F, Context)};
    if (IsPartial)
      K.Trying.Level = Restraint::Unchecked;
    bool IsBound = !T.getWarpsAtRisk() ||
                   Flags.getUsersRegisterLimit().value_or(UINT_MAX) <=
                       T.getRegistersThatFit(T.getWarpsAtRisk());
    if (IsBound && !keepsOccupancy(K))
      continue;
    if (T.needsPtxas() && Flags.Ptxas.empty())
      giveUpAsking(K);
    Kernels.push_back(std::move(K));
  }
}

/// A function that several kernels call gives up what any of them must.
Restraints LaunchKeeper::getRestraints() const {
  Restraints Held;
  for (Function *F : findWithCallees(Exposed))
    Held[F->getName()].Level = Restraint::Unchecked;
  for (const Kernel &K : Kernels) {
    Held[K.F->getName()].Cap = K.Trying.Cap;
    for (Function *F : K.WithCallees) {
      Restraint &Level = Held[F->getName()].Level;
      Level = std::max(Level, K.Trying.Level);
    }
    if (K.DropsVersions)
      for (const Function *Version : findVersions(*K.F))
        Held[Version->getName()].Level = Restraint::Rolled;
  }
  return Held;
}

/// Gives figures for the kernels that are in question and come out changed.
std::optional<KernelUsages> LaunchKeeper::tryOut(const ModuleCopy &Current) {
  TrialSteps Steps;
  Steps.Late = [&](Module &Copy, ModuleAnalysisManager &MAM) {
    SmallVector<Function *> Copies;
    for (Function *F : Functions)
      if (Function *Same = Copy.getFunction(F->getName()))
        Copies.push_back(Same);
    OperationInfo &Ops = getOperationInfo(Copy, MAM);
    unrollFunctions(
        Copies, {Context.Options, Context.Asked, Ops}, getRestraints(),
        MAM.getResult<FunctionAnalysisManagerModuleProxy>(Copy).getManager());
    StringSet<> Changed;
    for (Kernel &K : Kernels) {
      Function *Same = Copy.getFunction(K.F->getName());
      K.IsHuge = false;
      if (K.IsSettled || !Same)
        continue;
      applyTunedCap(*Same, {Context.Options, Context.Asked, Ops});
      K.HasCap = Ops.getTarget(*Same).getRegisterCap() !=
                 Context.Ops.getTarget(*K.F).getRegisterCap();
      if (!K.HasCap && !Same->hasFnAttribute(marker::Changed))
        continue;
      SmallVector<Function *, 1> Bodies = findVersions(*Same);
      Bodies.push_back(Same);
      unsigned Size = 0;
      for (const Function *Part : findWithCallees(Bodies))
        Size += Part->getInstructionCount();
      K.IsHuge = K.CanCap && Size > MaxTrialSize;
      if (!K.IsHuge)
        for (const Function *Body : Bodies)
          Changed.insert(Body->getName());
    }
    return Changed;
  };
  Steps.AddLast = [](ModulePassManager &MPM, ModuleAnalysisManager &MAM) {
    FunctionPassManager FPM;
    FPM.addPass(AlignVersionsPass());
    FPM.addPass(FinishLoopsPass{{}, /*PreparesCodeGen=*/true});
    FPM.addPass(FinishIvdepPass{{}, MAM});
    MPM.addPass(createModuleToFunctionPassAdaptor(std::move(FPM)));
    MPM.addPass(MergeVersionsPass());
  };
  return runTrial(Current, std::move(Steps), Context.Options.OptLevel,
                  Context.Options.BackEnd);
}

void LaunchKeeper::compileStock(ArrayRef<Kernel *> InDoubt) {
  TrialSteps Steps;
  for (const Kernel *K : InDoubt)
    if (!StockUsages.contains(K->F->getName()))
      Steps.Kernels.insert(K->F->getName());
  if (Steps.Kernels.empty())
    return;
  if (auto Usages = runTrial(*Stock, std::move(Steps), Context.Options.OptLevel,
                             Context.Options.BackEnd))
    for (const auto &[Name, Usage] : *Usages)
      StockUsages[Name] = Usage;
}

/// The back end has rejected the code. If a cap may be why, it gets another
/// chance without.
void LaunchKeeper::recoverFromFailure() {
  bool HadCap = false;
  for (Kernel &K : Kernels) {
    if (K.IsSettled || !K.HasCap || !K.CanCap)
      continue;
    HadCap = true;
    K.CanCap = false;
    K.Trying.Cap = 0;
  }
  for (Kernel &K : Kernels)
    if (!K.IsSettled && !HadCap)
      giveUpAsking(K);
}

unsigned LaunchKeeper::getCapFor(const Kernel &K, unsigned Warps) const {
  return std::min(
      Context.Ops.getTarget(*K.F).getRegistersThatFit(Warps),
      Context.Options.BackEnd.getUsersRegisterLimit().value_or(UINT_MAX));
}

/// \p Warps must be resident.
void LaunchKeeper::stepBack(Kernel &K, unsigned Warps) {
  auto &[Level, Cap] = K.Trying;
  if (!Cap && K.HasCap) {
    Cap = 0;
  } else if (Cap.value_or(0) == 0 && K.CanCap) {
    Cap = getCapFor(K, Warps);
  } else if (!K.DropsVersions && !findVersions(*K.F).empty()) {
    // Launches that miss a version must not pay for it.
    K.DropsVersions = true;
    Cap = K.CanCap ? std::nullopt : std::optional<unsigned>(0);
  } else if (Level == Restraint::Rolled) {
    warn(*K.F, "LosesLaunch",
         "'" + getSourceName(*K.F) +
             "' takes more registers than without the plugin even with its "
             "loops rolled, and may not launch (give it launch bounds)");
    K.IsSettled = true;
  } else {
    Level = Level == Restraint::None && Context.Options.Automatic
                ? Restraint::NoChoices
            : Level < Restraint::NothingOptional ? Restraint::NothingOptional
                                                 : Restraint::Rolled;
    Cap = K.CanCap ? std::nullopt : std::optional<unsigned>(0);
  }
}

/// A tuning file's cap has been timed, with whatever it spills.
bool LaunchKeeper::hasUntimedCap(const Kernel &K) const {
  return K.HasCap && (K.Trying.Cap.value_or(0) != 0 ||
                      !Context.Asked.Tuned.RegisterCaps.lookup(K.F->getName()));
}

/// Whether \p Usage is good enough whatever stock clang's is.
bool LaunchKeeper::needsNoComparison(const Kernel &K, KernelUsage Usage) const {
  return !keepsOccupancy(K) &&
         Usage.Warps >= Context.Ops.getTarget(*K.F).getWarpsAtRisk() &&
         (!hasUntimedCap(K) || Usage.SpillBytes <= HarmlessSpills);
}

void LaunchKeeper::judge(Kernel &K, KernelUsage Usage) {
  auto Found = StockUsages.find(K.F->getName());
  if (Found == StockUsages.end())
    return giveUpAsking(K);
  KernelUsage Before = Found->second;
  unsigned Warps = Before.Warps;
  if (!keepsOccupancy(K))
    Warps = std::min(Warps, Context.Ops.getTarget(*K.F).getWarpsAtRisk());
  if (K.IsHuge) {
    K.Trying.Cap = getCapFor(K, Warps);
    K.IsSettled = true;
    return;
  }
  // Spills only cost time, so a count in a pragma is not given up for them.
  bool IsLastCap = K.Trying.Level >= Restraint::NothingOptional &&
                   K.Trying.Cap.value_or(0) != 0;
  bool SpillsForCap = hasUntimedCap(K) && !IsLastCap &&
                      Usage.SpillBytes > Before.SpillBytes + HarmlessSpills;
  K.IsSettled = Usage.Warps >= Warps && !SpillsForCap;
  if (!K.IsSettled)
    stepBack(K, Warps);
}

Restraints LaunchKeeper::run() {
  findKernels();
  auto AllSettled = [&] {
    return all_of(Kernels, [](const Kernel &K) { return K.IsSettled; });
  };
  if (AllSettled())
    return getRestraints();

  ModuleCopy Current(M);
  if (!Stock)
    Stock = &Current;
  while (!AllSettled()) {
    std::optional<KernelUsages> Usages = tryOut(Current);
    if (!Usages) {
      recoverFromFailure();
      continue;
    }
    SmallVector<Kernel *> InDoubt;
    for (Kernel &K : Kernels) {
      if (K.IsSettled)
        continue;
      auto Found = Usages->find(K.F->getName());
      K.IsSettled = Found == Usages->end()
                        ? !K.IsHuge
                        : needsNoComparison(K, Found->second);
      if (!K.IsSettled)
        InDoubt.push_back(&K);
    }
    compileStock(InDoubt);
    Restraints Tried = getRestraints();
    for (Kernel *K : InDoubt)
      judge(*K, Usages->lookup(K->F->getName()));
    // A kernel is in question again if another has changed a callee of theirs.
    Restraints Next = getRestraints();
    for (Kernel &K : Kernels)
      K.IsSettled &= all_of(K.WithCallees, [&](const Function *F) {
        return Next.lookup(F->getName()).Level <=
               std::max(K.Trying.Level, Tried.lookup(F->getName()).Level);
      });
  }
  return getRestraints();
}

Restraints convergent_unroll::findRestraints(Module &M,
                                             ArrayRef<Function *> Functions,
                                             ModuleContext Context,
                                             const ModuleCopy *Stock,
                                             FunctionAnalysisManager &FAM) {
  if (!Context.Options.ChecksLaunches || !Target::isDevice(M))
    return {};
  return LaunchKeeper(M, Functions, Context, Stock, FAM).run();
}
