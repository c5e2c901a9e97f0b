//===- Trial.cpp - Compiles a copy of a module ----------------------------===//

#include "ConvergentUnroll/Cost/BackEnd/Trial.h"
#include "ConvergentUnroll/Analysis/Threads/CallSites.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;
using namespace convergent_unroll;

ModuleCopy::ModuleCopy(const Module &M) {
  raw_string_ostream OS(Bitcode);
  // The order of a value's uses can change the code that LLVM makes.
  WriteBitcodeToFile(M, OS, /*ShouldPreserveUseListOrder=*/true);
}

static StringRef getAttribute(const Function &F, StringRef Name) {
  return F.getFnAttribute(Name).getValueAsString();
}

bool convergent_unroll::isReadyForBackEnd(const Function &F) {
  return !getAttribute(F, "target-cpu").empty() &&
         !getAttribute(F, "target-features").empty() &&
         !F.getParent()->getFunction("llvm.experimental.convergence.entry") &&
         !F.getParent()->getFunction("llvm.experimental.convergence.anchor");
}

/// Null if the program that loaded the plugin has no such back end.
static std::unique_ptr<TargetMachine>
createMachine(const Module &M, unsigned OptLevel, const BackEndFlags &Flags) {
  auto Ready = find_if(M, [](const Function &F) {
    return !F.isDeclaration() && isReadyForBackEnd(F);
  });
  std::string Problem;
  const llvm::Target *Found =
      TargetRegistry::lookupTarget(M.getTargetTriple(), Problem);
  if (Ready == M.end() || !Found)
    return nullptr;
  TargetOptions Options;
  Options.MCOptions.AsmVerbose = true;
  // That is CUDA's default, and HIP leaves it to each operation's flags.
  if (Flags.FusesFreely && Triple(M.getTargetTriple()).isNVPTX())
    Options.AllowFPOpFusion = FPOpFusion::Fast;
  return std::unique_ptr<TargetMachine>(Found->createTargetMachine(
      M.getTargetTriple(), getAttribute(*Ready, "target-cpu"),
      getAttribute(*Ready, "target-features"), Options, Reloc::PIC_,
      std::nullopt, CodeGenOptLevel(OptLevel)));
}

namespace {

/// Runs once inlining is done, so that dropping a function no longer changes
/// the code of others.
struct SelectKernelsPass : PassInfoMixin<SelectKernelsPass> {
  TrialSteps &Steps;

  PreservedAnalyses run(Module &M, ModuleAnalysisManager &MAM) const {
    if (Steps.Late)
      Steps.Kernels = Steps.Late(M, MAM);
    SmallVector<Function *> Roots;
    for (Function &F : M)
      if (Steps.Kernels.contains(F.getName()) ||
          (!F.isDeclaration() && isAddressTaken(F)))
        Roots.push_back(&F);
    FunctionSet Kept = findWithCallees(Roots);
    for (Function &F : M) {
      if (F.isDeclaration() || Kept.contains(&F))
        continue;
      F.deleteBody();
      F.setComdat(nullptr);
    }
    StripDebugInfo(M);
    return PreservedAnalyses::none();
  }
  static bool isRequired() { return true; }
};

} // namespace

static void optimize(Module &M, TargetMachine &TM, TrialSteps &Steps,
                     unsigned OptLevel, const BackEndFlags &Flags) {
  PipelineTuningOptions Tuning;
  Tuning.LoopUnrolling = Tuning.LoopInterleaving = OptLevel > 1;
  Tuning.LoopVectorization = OptLevel > 1 && Flags.VectorizesLoops;
  Tuning.SLPVectorization = OptLevel > 1 && Flags.VectorizesStraightCode;
  LoopAnalysisManager LAM;
  FunctionAnalysisManager FAM;
  CGSCCAnalysisManager CGAM;
  ModuleAnalysisManager MAM;
  PassBuilder PB(&TM, Tuning);
  PB.registerModuleAnalyses(MAM);
  PB.registerCGSCCAnalyses(CGAM);
  PB.registerFunctionAnalyses(FAM);
  PB.registerLoopAnalyses(LAM);
  PB.crossRegisterProxies(LAM, FAM, CGAM, MAM);

  PB.registerOptimizerEarlyEPCallback([&](ModulePassManager &MPM, auto...) {
    MPM.addPass(SelectKernelsPass{{}, Steps});
  });
  if (Steps.AddLast)
    PB.registerOptimizerLastEPCallback(
        [&](ModulePassManager &MPM, auto...) { Steps.AddLast(MPM, MAM); });
  OptimizationLevel Level = OptLevel == 1   ? OptimizationLevel::O1
                            : OptLevel == 2 ? OptimizationLevel::O2
                                            : OptimizationLevel::O3;
  (Steps.Late
       ? PB.buildModuleOptimizationPipeline(Level, ThinOrFullLTOPhase::None)
       : PB.buildPerModuleDefaultPipeline(Level))
      .run(M, MAM);
}

std::optional<KernelUsages>
convergent_unroll::runTrial(const ModuleCopy &Copy, TrialSteps Steps,
                            unsigned OptLevel, const BackEndFlags &Flags) {
  LLVMContext Context;
  Context.setDiscardValueNames(true);
  bool Failed = false;
  Context.setDiagnosticHandlerCallBack(
      [](const DiagnosticInfo *Info, void *Failed) {
        *static_cast<bool *>(Failed) |= Info->getSeverity() == DS_Error;
      },
      &Failed);
  std::optional<std::unique_ptr<Module>> M =
      expectedToOptional(parseBitcodeFile(Copy.getBuffer(), Context));
  std::unique_ptr<TargetMachine> TM =
      M ? createMachine(**M, OptLevel, Flags) : nullptr;
  if (!TM || !TM->isCompatibleDataLayout((*M)->getDataLayout()))
    return std::nullopt;
  optimize(**M, *TM, Steps, OptLevel, Flags);
  if (Steps.Kernels.empty())
    return KernelUsages();
  std::optional<KernelUsages> Usages = assembleKernels(**M, *TM, Flags);
  // Silence about a kernel must not pass for good news. Versions are gone by
  // now.
  auto IsMissing = [&](StringRef Name) {
    const Function *F = (*M)->getFunction(Name);
    return F && !Usages->contains(Name);
  };
  if (Failed || !Usages || any_of(Steps.Kernels.keys(), IsMissing))
    return std::nullopt;
  return Usages;
}
