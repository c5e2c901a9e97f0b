//===- AnnotationPasses.cpp - Where the annotation passes run -------------===//
//
// This is apart from lib/Plugin because the front end registers them too.
//
//===----------------------------------------------------------------------===//

#include "ConvergentUnroll/Transforms/Ivdep/AnnotationPasses.h"
#include "ConvergentUnroll/Analysis/Memory/AddressDistance.h"
#include "ConvergentUnroll/Analysis/SourceNames.h"
#include "ConvergentUnroll/Analysis/Threads/CallSites.h"
#include "ConvergentUnroll/Support/ModuleAnalyses.h"
#include "ConvergentUnroll/Target/Fpga.h"
#include "ConvergentUnroll/Transforms/Ivdep/Brackets.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Passes/PassBuilder.h"

using namespace llvm;
using namespace convergent_unroll;

/// To CPU compilers, `#pragma ivdep` waives only the dependences that they
/// cannot see, so code that came from one may hold others.
static bool contradictsPromise(const Loop &L, ScalarEvolution &SE) {
  IvdepInfo Info(L);
  SmallVector<Instruction *> Accesses;
  for (BasicBlock *BB : L.blocks())
    for (Instruction &I : make_filter_range(*BB, IsaPred<LoadInst, StoreInst>))
      Accesses.push_back(&I);
  uint64_t Trips = SE.getSmallConstantMaxTripCount(&L);
  for (Instruction *Write : make_filter_range(Accesses, IsaPred<StoreInst>))
    for (Instruction *Other : Accesses)
      if (auto Distance = findDependenceDistance(*Write, *Other, L, SE);
          Distance > 0U && (!Trips || Distance < Trips) &&
          Distance < Info.getSafelen(*Write, *Other))
        return true;
  return false;
}

static void dropPromise(Loop &L, StringRef Why) {
  OptimizationRemarkEmitter(L.getHeader()->getParent(), nullptr).emit([&] {
    return OptimizationRemarkMissed(PassName, "IvdepDropped", L.getStartLoc(),
                                    L.getHeader())
           << "#pragma ivdep is not used: " << Why;
  });
  setPromises(L, {});
}

namespace {
/// Runs between rotation and GVN, which could move a rotated load back between
/// the brackets and so hide that it belongs to the next iteration.
struct CheckIvdepPass : PassInfoMixin<CheckIvdepPass> {
  static PreservedAnalyses run(Loop &L, LoopAnalysisManager &,
                               LoopStandardAnalysisResults &AR, LPMUpdater &) {
    if (!hasBrackets(L))
      return PreservedAnalyses::all();
    if (!areBracketsIntact(L))
      dropPromise(L, "LLVM has moved an access into another iteration");
    // An FPGA compiler overrules what it sees, and its users rely on that.
    else if (!mayTargetFpga(*L.getHeader()->getModule()) &&
             contradictsPromise(L, AR.SE))
      dropPromise(L, "one iteration accesses what another writes");
    return PreservedAnalyses::all();
  }
  static bool isRequired() { return true; }
};

/// Argument promotion makes new calls of a lambda, without the access groups
/// that the inliner is to hand on to its accesses. This runs right after it.
struct RestoreIvdepCallsPass : PassInfoMixin<RestoreIvdepCallsPass> {
  static PreservedAnalyses run(LazyCallGraph::SCC &Callees,
                               CGSCCAnalysisManager &, LazyCallGraph &,
                               CGSCCUpdateResult &) {
    if (!Callees.begin()->getFunction().getParent()->getFunction(
            "llvm.sideeffect"))
      return PreservedAnalyses::all();
    MapVector<Function *, SmallVector<CallBase *>> Bare;
    for (LazyCallGraph::Node &Callee : Callees)
      for (CallBase *Call : getAllCalls(Callee.getFunction()))
        if (Call->mayReadOrWriteMemory() &&
            !Call->hasMetadata(LLVMContext::MD_access_group))
          Bare[Call->getFunction()].push_back(Call);
    for (auto &[Caller, Calls] : Bare) {
      if (none_of(instructions(Caller), isBracket))
        continue;
      DominatorTree DT(*Caller);
      LoopInfo LI(DT);
      for (CallBase *Call : Calls)
        restoreAccessGroups(*Call, LI, DT);
    }
    return PreservedAnalyses::all();
  }
};
} // namespace

void convergent_unroll::registerAnnotationPasses(PassBuilder &PB) {
  ModuleAnalyses Analyses(PB);
  if (auto *PIC = PB.getPassInstrumentationCallbacks()) {
    PIC->addClassToPassName(LowerAnnotationsPass::name(), "lower-annotations");
    PIC->addClassToPassName(RestoreIvdepCallsPass::name(),
                            "restore-ivdep-calls");
    PIC->addClassToPassName(CheckIvdepPass::name(), "check-ivdep");
    PIC->addClassToPassName(WriteScopesPass::name(), "write-ivdep-scopes");
    PIC->addClassToPassName(FinishIvdepPass::name(), "finish-ivdep");
  }
  PB.registerPipelineStartEPCallback([](ModulePassManager &MPM, auto...) {
    MPM.addPass(LowerAnnotationsPass());
  });
  PB.registerCGSCCOptimizerLateEPCallback(
      [](CGSCCPassManager &PM, OptimizationLevel Level) {
        if (Level == OptimizationLevel::O3)
          PM.addPass(RestoreIvdepCallsPass());
      });
  PB.registerLateLoopOptimizationsEPCallback(
      [](LoopPassManager &LPM, OptimizationLevel Level) {
        // At -O0 a loop pass would bring loop simplification with it.
        if (Level != OptimizationLevel::O0)
          LPM.addPass(CheckIvdepPass());
      });
  PB.registerOptimizerLastEPCallback([Analyses](ModulePassManager &MPM,
                                                auto...) {
    MPM.addPass(
        createModuleToFunctionPassAdaptor(FinishIvdepPass{{}, Analyses.get()}));
  });
  PB.registerPipelineParsingCallback(
      [Analyses](StringRef Name, ModulePassManager &MPM,
                 ArrayRef<PassBuilder::PipelineElement>) {
        if (Name == "lower-annotations")
          MPM.addPass(LowerAnnotationsPass());
        else if (Name == "finish-ivdep")
          MPM.addPass(createModuleToFunctionPassAdaptor(
              FinishIvdepPass{{}, Analyses.get()}));
        else if (Name == "write-ivdep-scopes")
          MPM.addPass(createModuleToFunctionPassAdaptor(
              WriteScopesPass{{}, Analyses.get()}));
        else if (Name == "check-ivdep")
          MPM.addPass(createModuleToFunctionPassAdaptor(
              createFunctionToLoopPassAdaptor(CheckIvdepPass())));
        else if (Name == "restore-ivdep-calls")
          MPM.addPass(
              createModuleToPostOrderCGSCCPassAdaptor(RestoreIvdepCallsPass()));
        else
          return false;
        return true;
      });
}
