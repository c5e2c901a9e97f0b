//===- Snapshot.cpp - A pass plugin that saves the module -----------------===//
//
// Lets one ordinary compile give the report its code, its optimisation records
// and its IR, so that all three are what the user's own build has.
//
//===----------------------------------------------------------------------===//

#include "ConvergentUnroll/Support/LLVMCompat.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/CommandLine.h"

using namespace llvm;

static cl::opt<std::string>
    Before("unroll-report-before", cl::Hidden,
           cl::desc("Where to save the module before optimisation"));
static cl::opt<std::string>
    After("unroll-report-after", cl::Hidden,
          cl::desc("Where to save the module after optimisation"));

namespace {
struct SnapshotPass : PassInfoMixin<SnapshotPass> {
  std::string Path;

  explicit SnapshotPass(std::string Path) : Path(std::move(Path)) {}
  static bool isRequired() { return true; }

  PreservedAnalyses run(Module &M, ModuleAnalysisManager &) const {
    std::error_code Code;
    raw_fd_ostream OS(Path, Code);
    if (Code)
      M.getContext().emitError(Path + ": " + Code.message());
    else
      WriteBitcodeToFile(M, OS);
    return PreservedAnalyses::all();
  }
};
} // namespace

extern "C" LLVM_ATTRIBUTE_WEAK PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "ConvergentUnrollSnapshot",
          LLVM_VERSION_STRING, [](PassBuilder &Builder) {
            Builder.registerPipelineStartEPCallback(
                [](ModulePassManager &Passes, auto...) {
                  Passes.addPass(SnapshotPass(Before));
                });
            Builder.registerOptimizerLastEPCallback(
                [](ModulePassManager &Passes, auto...) {
                  Passes.addPass(SnapshotPass(After));
                });
          }};
}
