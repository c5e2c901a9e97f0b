//===- Plugin.cpp - Entry point and pipeline placement --------------------===//

#include "ConvergentUnroll/Analysis/Threads/OperationPrinter.h"
#include "ConvergentUnroll/Support/LLVMCompat.h"
#include "ConvergentUnroll/Support/ModuleAnalyses.h"
#include "ConvergentUnroll/Transforms/Ivdep/AnnotationPasses.h"
#include "ConvergentUnroll/Transforms/KeepLaunches.h"
#include "ConvergentUnroll/Transforms/LatchAnchors.h"
#include "ConvergentUnroll/Transforms/Specialise/SpecialisePasses.h"
#include "ConvergentUnroll/Transforms/UnrollPasses.h"
#include "ConvergentUnroll/Transforms/Widen/WidenAccesses.h"
#include "Options.h"
#include "llvm/Passes/PassBuilder.h"

using namespace llvm;
using namespace convergent_unroll;

/// `convergent-unroll` is all that it takes outside a default pipeline. The
/// other names are one pass each.
static void registerPassNames(PassBuilder &PB, const ModuleAnalyses &Analyses) {
  auto Setup = [=] {
    return PassSetup{getSettingsFromCommandLine(), Analyses.get()};
  };
  using Inner = ArrayRef<PassBuilder::PipelineElement>;
  auto Finish = [=] {
    FunctionPassManager FPM;
    FPM.addPass(FinishLoopsPass{{}, /*PreparesCodeGen=*/false});
    FPM.addPass(WriteScopesPass{{}, Analyses.get()});
    return FPM;
  };

  PB.registerPipelineParsingCallback([=](StringRef Name, ModulePassManager &MPM,
                                         Inner) {
    if (Name == PassName) {
      MPM.addPass(AssignKeysPass{{}, Setup()});
      MPM.addPass(CreateVersionsPass{{}, Setup()});
      MPM.addPass(
          createModuleToFunctionPassAdaptor(AssumeFactsPass{{}, Setup()}));
      MPM.addPass(
          createModuleToFunctionPassAdaptor(ProtectVersionsPass{{}, Setup()}));
      MPM.addPass(ConvergentUnrollPass{{}, Setup()});
      MPM.addPass(createModuleToFunctionPassAdaptor(AlignVersionsPass()));
      MPM.addPass(createModuleToFunctionPassAdaptor(Finish()));
      MPM.addPass(MergeVersionsPass());
      MPM.addPass(
          createModuleToFunctionPassAdaptor(ApplyTunedCapPass{{}, Setup()}));
    } else if (Name == "convergent-unroll-keys") {
      MPM.addPass(AssignKeysPass{{}, Setup()});
    } else if (Name == "convergent-unroll-create-versions") {
      MPM.addPass(CreateVersionsPass{{}, Setup()});
    } else if (Name == "convergent-unroll-merge-versions") {
      MPM.addPass(MergeVersionsPass());
    } else if (Name == "convergent-unroll-late") {
      MPM.addPass(ConvergentUnrollPass{{}, Setup()});
    } else if (Name == "print<convergent-unroll-plans>") {
      MPM.addPass(PlanPrinterPass{{}, Setup(), errs()});
    } else {
      return false;
    }
    return true;
  });
  PB.registerPipelineParsingCallback(
      [=](StringRef Name, FunctionPassManager &FPM, Inner) {
        if (Name == PassName) {
          FPM.addPass(ConvergentUnrollPass{{}, Setup()});
          FPM.addPass(Finish());
        } else if (Name == "convergent-unroll-keep-multiples") {
          FPM.addPass(KeepMultiplesPass{{}, Setup()});
        } else if (Name == "convergent-unroll-anchor-latches") {
          FPM.addPass(AnchorLatchesPass());
        } else if (Name == "convergent-unroll-release-anchors") {
          FPM.addPass(ReleaseAnchorsPass());
        } else if (Name == "convergent-unroll-assume-facts") {
          FPM.addPass(AssumeFactsPass{{}, Setup()});
        } else if (Name == "convergent-unroll-protect-versions") {
          FPM.addPass(ProtectVersionsPass{{}, Setup()});
        } else if (Name == "convergent-unroll-align-versions") {
          FPM.addPass(AlignVersionsPass());
        } else if (Name == "convergent-unroll-widen") {
          FPM.addPass(WidenAccessesPass{{}, Setup()});
        } else if (Name == "convergent-unroll-finish") {
          FPM.addPass(FinishLoopsPass{{}, /*PreparesCodeGen=*/true});
        } else if (Name == "convergent-unroll-cap-registers") {
          FPM.addPass(ApplyTunedCapPass{{}, Setup()});
        } else if (Name == "convergent-unroll-list-loops") {
          FPM.addPass(ListLoopsPass{{}, Setup()});
        } else if (Name == "print<convergent-unroll-operations>") {
          FPM.addPass(OperationPrinterPass(errs()));
        } else {
          return false;
        }
        return true;
      });
  PB.registerPipelineParsingCallback(
      [=](StringRef Name, LoopPassManager &LPM, Inner) {
        if (Name != "convergent-unroll-early")
          return false;
        LPM.addPass(EarlyUnrollPass{{}, Setup()});
        return true;
      });
}

/// Lets options such as `-print-after` go by the names of a pipeline.
static void registerClassNames(PassInstrumentationCallbacks &PIC) {
  for (auto [Class, Name] :
       std::initializer_list<std::pair<StringRef, StringRef>>{
           {AssignKeysPass::name(), "convergent-unroll-keys"},
           {AnchorLatchesPass::name(), "convergent-unroll-anchor-latches"},
           {ReleaseAnchorsPass::name(), "convergent-unroll-release-anchors"},
           {KeepMultiplesPass::name(), "convergent-unroll-keep-multiples"},
           {CreateVersionsPass::name(), "convergent-unroll-create-versions"},
           {AssumeFactsPass::name(), "convergent-unroll-assume-facts"},
           {ProtectVersionsPass::name(), "convergent-unroll-protect-versions"},
           {AlignVersionsPass::name(), "convergent-unroll-align-versions"},
           {MergeVersionsPass::name(), "convergent-unroll-merge-versions"},
           {WidenAccessesPass::name(), "convergent-unroll-widen"},
           {EarlyUnrollPass::name(), "convergent-unroll-early"},
           {ListLoopsPass::name(), "convergent-unroll-list-loops"},
           {ConvergentUnrollPass::name(), "convergent-unroll-late"},
           {FinishLoopsPass::name(), "convergent-unroll-finish"},
           {ApplyTunedCapPass::name(), "convergent-unroll-cap-registers"}})
    PIC.addClassToPassName(Class, Name);
}

static void registerInPipelines(PassBuilder &PB,
                                const ModuleAnalyses &Analyses) {
  // Adapts a function that adds passes to an extension point of any version.
  auto WhenOptimizing = [Analyses](const auto &Add) {
    return [=](auto &PM, OptimizationLevel Level, auto...) {
      Settings Options = getSettingsFromCommandLine();
      Options.OptLevel = Level.getSpeedupLevel();
      if (Level != OptimizationLevel::O0)
        Add(PM, PassSetup{Options, Analyses.get()});
    };
  };
  auto Unroll = [](ModulePassManager &MPM, const PassSetup &Setup) {
    if (Setup.Options.ListLoops)
      MPM.addPass(createModuleToFunctionPassAdaptor(ListLoopsPass{{}, Setup}));
    MPM.addPass(ConvergentUnrollPass{{}, Setup});
  };
  auto Finish = [](ModulePassManager &MPM, const PassSetup &Setup) {
    MPM.addPass(createModuleToFunctionPassAdaptor(AlignVersionsPass()));
    MPM.addPass(createModuleToFunctionPassAdaptor(
        FinishLoopsPass{{}, /*PreparesCodeGen=*/true}));
    MPM.addPass(
        createModuleToFunctionPassAdaptor(ApplyTunedCapPass{{}, Setup}));
  };

  PB.registerPipelineStartEPCallback(
      WhenOptimizing([](ModulePassManager &MPM, const PassSetup &Setup) {
        MPM.addPass(AssignKeysPass{{}, Setup});
        MPM.addPass(createModuleToFunctionPassAdaptor(AnchorLatchesPass()));
      }));
  PB.registerPeepholeEPCallback(
      WhenOptimizing([](FunctionPassManager &FPM, const PassSetup &Setup) {
        FPM.addPass(ReleaseAnchorsPass());
        FPM.addPass(AssumeFactsPass{{}, Setup});
        FPM.addPass(ProtectVersionsPass{{}, Setup});
        FPM.addPass(WidenAccessesPass{{}, Setup});
        FPM.addPass(KeepMultiplesPass{{}, Setup});
      }));
  PB.registerLateLoopOptimizationsEPCallback(
      WhenOptimizing([](LoopPassManager &LPM, const PassSetup &Setup) {
        LPM.addPass(EarlyUnrollPass{{}, Setup});
      }));
  // Unlike VectorizerStart, this point is in the ThinLTO pre-link pipeline too,
  // comes before assumptions are dropped, and sees a function's callers.
  PB.registerOptimizerEarlyEPCallback(WhenOptimizing(Unroll));
  PB.registerOptimizerLastEPCallback(WhenOptimizing(Finish));

  // The full-LTO link has none of those. Its input has been inlined and
  // simplified once already, and all its own passes can tidy up afterwards.
  PB.registerFullLinkTimeOptimizationEarlyEPCallback(WhenOptimizing(Unroll));
  PB.registerFullLinkTimeOptimizationLastEPCallback(
      WhenOptimizing([=](ModulePassManager &MPM, const PassSetup &Setup) {
        Finish(MPM, Setup);
        MPM.addPass(
            createModuleToFunctionPassAdaptor(FinishIvdepPass{{}, Setup.MAM}));
      }));
}

/// Versions are made once the annotations are lowered, and merged once nothing
/// more is to be done to them, so these come after the annotation passes.
static void registerVersionPasses(PassBuilder &PB,
                                  const ModuleAnalyses &Analyses) {
  PB.registerPipelineStartEPCallback(
      [Analyses](ModulePassManager &MPM, OptimizationLevel Level) {
        if (Level != OptimizationLevel::O0)
          MPM.addPass(CreateVersionsPass{
              {}, {getSettingsFromCommandLine(), Analyses.get()}});
      });
  PB.registerOptimizerLastEPCallback([](ModulePassManager &MPM, auto...) {
    MPM.addPass(MergeVersionsPass());
  });
}

static void registerPlugin(PassBuilder &PB) {
  PB.registerAnalysisRegistrationCallback([](ModuleAnalysisManager &MAM) {
    MAM.registerPass(getRequestsFromCommandLine);
    MAM.registerPass([] { return StockAnalysis(); });
  });
  ModuleAnalyses Analyses(PB);
  registerPassNames(PB, Analyses);
  if (auto *PIC = PB.getPassInstrumentationCallbacks())
    registerClassNames(*PIC);
  registerInPipelines(PB, Analyses);
  registerAnnotationPasses(PB);
  registerVersionPasses(PB, Analyses);
}

extern "C" LLVM_ATTRIBUTE_WEAK PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "ConvergentUnroll", LLVM_VERSION_STRING,
          registerPlugin};
}
