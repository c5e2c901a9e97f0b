//===- FrontendAction.cpp - What the front end adds to a compilation ------===//

#include "ConvergentUnroll/Frontend/BankAttributes.h"
#include "ConvergentUnroll/Frontend/UnrollCount.h"
#include "ConvergentUnroll/Transforms/Ivdep/AnnotationPasses.h"
#include "clang/AST/ASTConsumer.h"
#include "clang/AST/Decl.h"
#include "clang/AST/DeclGroup.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendPluginRegistry.h"

using namespace clang;
using namespace convergent_unroll;

namespace {
/// Sees each template instance just before code is generated for it.
struct InstanceConsumer final : ASTConsumer {
  bool HandleTopLevelDecl(DeclGroupRef Group) override {
    for (Decl *D : Group)
      resolveBankAttributes(*D);
    return true;
  }
  void HandleCXXStaticMemberVarInstantiation(VarDecl *D) override {
    resolveBankAttributes(*D);
  }
};

struct AnnotationAction final : PluginASTAction {
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef) override {
    // Not every back end accepts the markers, so they must go even without the
    // pass plugin. With it, these passes find their work done.
    Compiler.getCodeGenOpts().PassBuilderCallbacks.emplace_back(
        registerAnnotationPasses);
    if (Compiler.hasPreprocessor())
      readWholeUnrollCounts(Compiler.getPreprocessor());
    return std::make_unique<InstanceConsumer>();
  }
  bool ParseArgs(const CompilerInstance &,
                 const std::vector<std::string> &) override {
    return true;
  }
  ActionType getActionType() override { return AddBeforeMainAction; }
};
} // namespace

static FrontendPluginRegistry::Add<AnnotationAction>
    Registration("convergent-unroll", "#pragma ivdep, numbanks and bankwidth");
