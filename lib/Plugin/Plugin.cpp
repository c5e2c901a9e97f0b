//===- Plugin.cpp - Entry point and pipeline placement --------------------===//

#include "ConvergentUnroll/Analysis/Threads/OperationPrinter.h"
#include "ConvergentUnroll/Support/LLVMCompat.h"
#include "ConvergentUnroll/Transforms/Ivdep/AnnotationPasses.h"
#include "ConvergentUnroll/Transforms/UnrollPasses.h"
#include "Options.h"
#include "llvm/Passes/PassBuilder.h"

using namespace llvm;
using namespace convergent_unroll;
using SharedSettings = std::shared_ptr<Settings>;

/// `convergent-unroll` is all that it takes outside a default pipeline. The
/// other names are one pass each.
static void registerPassNames(PassBuilder &PB, const SharedSettings &Options) {
  using Inner = ArrayRef<PassBuilder::PipelineElement>;
  auto Finish = [] {
    FunctionPassManager FPM;
    FPM.addPass(FinishLoopsPass{{}, /*PreparesCodeGen=*/false});
    FPM.addPass(WriteScopesPass());
    return FPM;
  };

  PB.registerPipelineParsingCallback([=](StringRef Name, ModulePassManager &MPM,
                                         Inner) {
    if (Name == PassName) {
      MPM.addPass(AssignKeysPass{{}, Options});
      MPM.addPass(ConvergentUnrollPass{{}, Options});
      MPM.addPass(createModuleToFunctionPassAdaptor(Finish()));
      MPM.addPass(
          createModuleToFunctionPassAdaptor(ApplyTunedCapPass{{}, Options}));
    } else if (Name == "convergent-unroll-keys") {
      MPM.addPass(AssignKeysPass{{}, Options});
    } else if (Name == "convergent-unroll-late") {
      MPM.addPass(ConvergentUnrollPass{{}, Options});
    } else if (Name == "print<convergent-unroll-plans>") {
      MPM.addPass(PlanPrinterPass{{}, Options, errs()});
    } else {
      return false;
    }
    return true;
  });
  PB.registerPipelineParsingCallback(
      [=](StringRef Name, FunctionPassManager &FPM, Inner) {
        if (Name == PassName) {
          FPM.addPass(ConvergentUnrollPass{{}, Options});
          FPM.addPass(Finish());
        } else if (Name == "convergent-unroll-keep-multiples") {
          FPM.addPass(KeepMultiplesPass{{}, Options});
        } else if (Name == "convergent-unroll-finish") {
          FPM.addPass(FinishLoopsPass{{}, /*PreparesCodeGen=*/true});
        } else if (Name == "convergent-unroll-cap-registers") {
          FPM.addPass(ApplyTunedCapPass{{}, Options});
        } else if (Name == "convergent-unroll-list-loops") {
          FPM.addPass(ListLoopsPass{{}, Options});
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
        LPM.addPass(EarlyUnrollPass{{}, Options});
        return true;
      });
}

/// Lets options such as `-print-after` go by the names of a pipeline.
static void registerClassNames(PassInstrumentationCallbacks &PIC) {
  for (auto [Class, Name] :
       std::initializer_list<std::pair<StringRef, StringRef>>{
           {AssignKeysPass::name(), "convergent-unroll-keys"},
           {KeepMultiplesPass::name(), "convergent-unroll-keep-multiples"},
           {EarlyUnrollPass::name(), "convergent-unroll-early"},
           {ListLoopsPass::name(), "convergent-unroll-list-loops"},
           {ConvergentUnrollPass::name(), "convergent-unroll-late"},
           {FinishLoopsPass::name(), "convergent-unroll-finish"},
           {ApplyTunedCapPass::name(), "convergent-unroll-cap-registers"}})
    PIC.addClassToPassName(Class, Name);
}

static void registerInPipelines(PassBuilder &PB,
                                const SharedSettings &Options) {
  // Adapts a function that adds passes to an extension point of any version.
  auto WhenOptimizing = [Options](const auto &Add) {
    return [=](auto &PM, OptimizationLevel Level, auto...) {
      Options->OptLevel = Level.getSpeedupLevel();
      if (Level != OptimizationLevel::O0)
        Add(PM);
    };
  };
  auto Unroll = [=](ModulePassManager &MPM) {
    if (Options->ListLoops)
      MPM.addPass(
          createModuleToFunctionPassAdaptor(ListLoopsPass{{}, Options}));
    MPM.addPass(ConvergentUnrollPass{{}, Options});
  };
  auto Finish = [=](ModulePassManager &MPM) {
    MPM.addPass(createModuleToFunctionPassAdaptor(
        FinishLoopsPass{{}, /*PreparesCodeGen=*/true}));
    MPM.addPass(
        createModuleToFunctionPassAdaptor(ApplyTunedCapPass{{}, Options}));
  };

  PB.registerPipelineStartEPCallback(
      WhenOptimizing([=](ModulePassManager &MPM) {
        MPM.addPass(AssignKeysPass{{}, Options});
      }));
  PB.registerPeepholeEPCallback(WhenOptimizing([=](FunctionPassManager &FPM) {
    FPM.addPass(KeepMultiplesPass{{}, Options});
  }));
  PB.registerLateLoopOptimizationsEPCallback(
      WhenOptimizing([=](LoopPassManager &LPM) {
        LPM.addPass(EarlyUnrollPass{{}, Options});
      }));
  // Unlike VectorizerStart, this point is in the ThinLTO pre-link pipeline too,
  // comes before assumptions are dropped, and sees a function's callers.
  PB.registerOptimizerEarlyEPCallback(WhenOptimizing(Unroll));
  PB.registerOptimizerLastEPCallback(WhenOptimizing(Finish));
  // The full-LTO link has none of those. Its input has been inlined and
  // simplified once already, and all its own passes can tidy up afterwards.
  PB.registerFullLinkTimeOptimizationEarlyEPCallback(WhenOptimizing(Unroll));
  PB.registerFullLinkTimeOptimizationLastEPCallback(
      WhenOptimizing([=](ModulePassManager &MPM) {
        Finish(MPM);
        MPM.addPass(createModuleToFunctionPassAdaptor(FinishIvdepPass()));
      }));
}

extern "C" LLVM_ATTRIBUTE_WEAK PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "ConvergentUnroll", LLVM_VERSION_STRING,
          [](PassBuilder &PB) {
            auto Options =
                std::make_shared<Settings>(getSettingsFromCommandLine());
            registerPassNames(PB, Options);
            if (auto *PIC = PB.getPassInstrumentationCallbacks())
              registerClassNames(*PIC);
            registerInPipelines(PB, Options);
            registerAnnotationPasses(PB);
          }};
}
