//===- TuningDependency.cpp - What else an object is made from ------------===//
//
// Lists the file that -convergent-unroll-tuning names in clang's dependency
// file, so that make and ninja compile again when unroll-tune has changed it.
//
// ccache reads no dependency file, but the output of -E. Only a pragma lets a
// plugin add to that, so the config file includes a header that holds one.
//
//===----------------------------------------------------------------------===//

#include "clang/AST/ASTConsumer.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendPluginRegistry.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

using namespace clang;

/// The option is the pass plugin's, which this one need not be loaded with.
static std::string getTuningPath() {
  const auto *Option = static_cast<llvm::cl::opt<std::string> *>(
      llvm::cl::getRegisteredOptions().lookup("convergent-unroll-tuning"));
  return Option ? Option->getValue() : "";
}

namespace {
struct TuningDependencyAction final : PluginASTAction {
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef) override {
    const std::string Path = getTuningPath();
    // A file that __has_include finds is a dependency, although it is not read.
    if (!Path.empty() && Compiler.hasPreprocessor())
      if (PPCallbacks *Listeners = Compiler.getPreprocessor().getPPCallbacks())
        Listeners->HasInclude(
            {}, Path, /*IsAngled=*/false,
            Compiler.getFileManager().getOptionalFileRef(Path), SrcMgr::C_User);
    return std::make_unique<ASTConsumer>();
  }
  bool ParseArgs(const CompilerInstance &,
                 const std::vector<std::string> &) override {
    return true;
  }
  ActionType getActionType() override { return AddBeforeMainAction; }
};

struct InputsPragma final : PragmaHandler {
  InputsPragma() : PragmaHandler("convergent_unroll_inputs") {}

  void HandlePragma(Preprocessor &PP, PragmaIntroducer Introducer,
                    Token &) override {
    if (!PP.isPreprocessedOutput() || !PP.getPPCallbacks())
      return;
    const std::string Directory =
        llvm::sys::path::parent_path(
            PP.getSourceManager().getFilename(Introducer.Loc))
            .str();
    // A line marker has ccache watch a file, and the hash covers the case where
    // it will not. The text of an #ident is printed as it is.
    for (const std::string &Path :
         {Directory + "/ConvergentUnroll.so",
          Directory + "/ConvergentUnrollFrontend.so", getTuningPath()})
      if (const auto Buffer = llvm::MemoryBuffer::getFile(Path))
        PP.getPPCallbacks()->Ident(
            Introducer.Loc,
            '"' + llvm::utohexstr(llvm::xxh3_64bits((*Buffer)->getBuffer())) +
                "\"\n# 1 \"" + Lexer::Stringify(Path) + '"');
  }
};
} // namespace

static FrontendPluginRegistry::Add<TuningDependencyAction>
    Registration("convergent-unroll-tuning",
                 "lists the tuning file as a dependency");
static PragmaHandlerRegistry::Add<InputsPragma>
    Pragma("convergent_unroll_inputs", "shows ccache the plugin's inputs");
