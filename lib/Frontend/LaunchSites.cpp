//===- LaunchSites.cpp - Finds how a file launches its kernels ------------===//

#include "ConvergentUnroll/Analysis/Source/Launches.h"
#include "ConvergentUnroll/Frontend/ConstantBlock.h"
#include "ConvergentUnroll/Frontend/ModuleWriter.h"
#include "clang/AST/ASTConsumer.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/Mangle.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendPluginRegistry.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Regex.h"

using namespace clang;
using namespace convergent_unroll;

static const FunctionDecl *asKernel(const Decl *D) {
  const auto *Function = dyn_cast_or_null<FunctionDecl>(D);
  return Function && Function->hasAttr<CUDAGlobalAttr>() &&
                 !Function->isTemplated()
             ? Function
             : nullptr;
}

static unsigned findTemplateThreads(const FunctionDecl &Kernel) {
  const FunctionTemplateDecl *Template = Kernel.getPrimaryTemplate();
  if (!Template)
    return 0;
  static const llvm::Regex BlockSizeName(
      "block_?(size|threads|dim)|threads_?per_?(block|cta)|"
      "^k?(block|tpb|(n|num)?_?threads)$",
      llvm::Regex::IgnoreCase);
  for (auto [Parameter, Argument] :
       llvm::zip(*Template->getTemplateParameters(),
                 Kernel.getTemplateSpecializationArgs()->asArray()))
    if (Argument.getKind() == TemplateArgument::Integral &&
        BlockSizeName.match(Parameter->getName()))
      return Argument.getAsIntegral().getLimitedValue(UINT_MAX);
  return 0;
}

/// Whether \p Call only asks about a kernel or configures it.
static bool isQuery(const CallExpr &Call) {
  static const llvm::Regex QueryName("^(cuda|hip)(Func|Occupancy)");
  const FunctionDecl *Callee = Call.getDirectCallee();
  return Callee && Callee->getIdentifier() &&
         QueryName.match(Callee->getName());
}

namespace {
class LaunchConsumer final : public ASTConsumer {
public:
  explicit LaunchConsumer(CompilerInstance &Compiler) {
    writeToModule(Compiler, [BySymbol = BySymbol](llvm::Module &M) {
      for (const auto &[Symbol, Seen] : *BySymbol)
        if (llvm::Function *Kernel = M.getFunction(Symbol))
          writeLaunches(*Kernel, Seen);
    });
  }

  /// Also gets each instance of a function template.
  bool HandleTopLevelDecl(DeclGroupRef Group) override {
    llvm::append_range(Declarations, Group);
    return true;
  }

  void HandleTranslationUnit(ASTContext &Context) override {
    if (Context.getDiagnostics().hasErrorOccurred())
      return;
    Mangler.reset(Context.createMangleContext());
    for (const Decl *D : Declarations)
      visit(*D);
    Mangler.reset();
  }

private:
  Launches &getLaunches(const FunctionDecl &Kernel);
  void visit(const Decl &D);
  void visit(const Stmt *S);

  std::vector<const Decl *> Declarations;
  std::unique_ptr<MangleContext> Mangler;
  /// Shared, because clang frees its syntax tree before it optimises.
  std::shared_ptr<llvm::StringMap<Launches>> BySymbol =
      std::make_shared<llvm::StringMap<Launches>>();
};
} // namespace

Launches &LaunchConsumer::getLaunches(const FunctionDecl &Kernel) {
  std::string Symbol;
  llvm::raw_string_ostream OS(Symbol);
  if (Mangler->shouldMangleDeclName(&Kernel))
    Mangler->mangleName(GlobalDecl(&Kernel, KernelReferenceKind::Kernel), OS);
  else
    OS << Kernel.getName();
  return (*BySymbol)[Symbol];
}

void LaunchConsumer::visit(const Decl &D) {
  if (D.isTemplated())
    return;
  if (const FunctionDecl *Kernel = asKernel(&D))
    getLaunches(*Kernel).TemplateThreads = findTemplateThreads(*Kernel);
  if (const auto *Function = dyn_cast<FunctionDecl>(&D)) {
    if (Function->doesThisDeclarationHaveABody())
      visit(Function->getBody());
  } else if (const auto *Variable = dyn_cast<VarDecl>(&D)) {
    visit(Variable->getInit());
  } else if (const auto *Scope = dyn_cast<DeclContext>(&D)) {
    for (const Decl *Inner : Scope->noload_decls())
      visit(*Inner);
  }
}

void LaunchConsumer::visit(const Stmt *S) {
  if (!S)
    return;
  const Stmt *Launched = nullptr;
  if (const auto *Launch = dyn_cast<CUDAKernelCallExpr>(S);
      Launch && asKernel(Launch->getCalleeDecl())) {
    Launched = Launch->getCallee();
    const FunctionDecl &Kernel = *asKernel(Launch->getCalleeDecl());
    const CallExpr *Configuration = Launch->getConfig();
    std::optional<BlockShape> Block;
    if (Configuration->getNumArgs() > 1)
      Block = evaluateBlock(*Configuration->getArg(1), Kernel.getASTContext());
    if (Block)
      getLaunches(Kernel).Blocks.push_back(*Block);
    else
      getLaunches(Kernel).HasOthers = true;
  } else if (const auto *Call = dyn_cast<CallExpr>(S); Call && isQuery(*Call)) {
    return;
  } else if (const auto *Name = dyn_cast<DeclRefExpr>(S)) {
    // Whoever gets the address may launch the kernel with any block.
    if (const FunctionDecl *Kernel = asKernel(Name->getDecl()))
      getLaunches(*Kernel).HasOthers = true;
  }
  for (const Stmt *Child : S->children())
    if (Child != Launched)
      visit(Child);
}

namespace {
struct LaunchAction final : PluginASTAction {
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef) override {
    return std::make_unique<LaunchConsumer>(Compiler);
  }
  /// An ordinary build gives no argument, and so does not pay for the search.
  bool ParseArgs(const CompilerInstance &Compiler,
                 const std::vector<std::string> &Arguments) override {
    return !Arguments.empty() && Compiler.getLangOpts().CUDAIsDevice;
  }
  ActionType getActionType() override { return AddBeforeMainAction; }
};
} // namespace

static FrontendPluginRegistry::Add<LaunchAction>
    Registration(LaunchesPluginName,
                 "the blocks that kernels are launched with");
