//===- Plugin.cpp - Registers the parts of the dialect --------------------===//

#include "Dialect.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendPluginRegistry.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/Passes/PassBuilder.h"

using namespace clang;
using namespace convergent_unroll::tools;

namespace {
struct DialectAction final : PluginASTAction {
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef) override {
    Preprocessor &PP = Compiler.getPreprocessor();
    PP.addPPCallbacks(createMacroSwitch(PP));
    const bool IsWhole = !Compiler.getLangOpts().GPURelocatableDeviceCode;
    Compiler.getCodeGenOpts().PassBuilderCallbacks.emplace_back(
        [=](llvm::PassBuilder &Builder) {
          Builder.registerPipelineStartEPCallback(
              [=](llvm::ModulePassManager &Passes, auto...) {
                if (IsWhole)
                  Passes.addPass(AlignDynamicSharedPass());
                Passes.addPass(
                    createModuleToFunctionPassAdaptor(ClampConversionsPass()));
              });
        });
    return createHostInterfaceKeeper();
  }
  bool ParseArgs(const CompilerInstance &Compiler,
                 const std::vector<std::string> &) override {
    return Compiler.getLangOpts().CUDAIsDevice && Compiler.hasPreprocessor();
  }
  ActionType getActionType() override { return AddBeforeMainAction; }
};
} // namespace

static FrontendPluginRegistry::Add<DialectAction>
    Registration("nvcc-dialect", "reads device code as nvcc does");
