//===- Main.cpp - Swaps single kernels into an nvcc build -----------------===//

#include "Launch.h"
#include "common/Process/Cleanup.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::launcher;
using namespace convergent_unroll::tools;

static cl::OptionCategory Category("Launcher options");
static cl::opt<std::string>
    Tuning("tuning", cl::value_desc("file"), cl::cat(Category),
           cl::desc("Swap the kernels that unroll-tune found to be faster"));
static cl::list<std::string> Only(
    "only", cl::value_desc("glob"), cl::cat(Category),
    cl::desc("Swap every kernel of the files that match; may be repeated"));
static cl::opt<bool> All("all", cl::cat(Category),
                         cl::desc("Swap every kernel"));
static cl::opt<bool>
    Auto("auto", cl::cat(Category),
         cl::desc("With --all or --only, unroll loops without a pragma too"));
static cl::opt<bool>
    Strict("strict", cl::cat(Category),
           cl::desc("Fail where a chosen kernel would stay nvcc's"));
static cl::alias NoFallback("no-fallback", cl::aliasopt(Strict));
static cl::opt<bool>
    Verbose("verbose", cl::cat(Category),
            cl::desc("Say which kernels are swapped, and why others are not"));
static cl::list<std::string>
    ClangFlags("clang-flag", cl::value_desc("flag"), cl::cat(Category),
               cl::desc("One more flag for clang; may be repeated"));
static cl::opt<std::string>
    CacheKey("cache-key", cl::Hidden, cl::cat(Category),
             cl::desc("Ignored; it is there for ccache to hash"));

static constexpr StringLiteral Usage =
    "unroll-nvcc [--tuning=FILE | --only=GLOB | --all] [OPTIONS] nvcc ARGS...";

/// Takes the launcher's options, and the cache and the nvcc that follow them,
/// from the front of \p Words.
static void takeFront(ArrayRef<const char *> &Words, Options &O) {
  const auto Take = [&] {
    const StringRef Word = Words.front();
    Words = Words.drop_front();
    return Word;
  };
  while (!Words.empty() && O.Nvcc.empty()) {
    StringRef Word = Take();
    if (is_contained({"--tuning", "--only", "--clang-flag"}, Word) &&
        !Words.empty())
      O.Spelled.push_back((Word + "=" + Take()).str());
    else if (is_contained({"ccache", "sccache"}, sys::path::filename(Word)))
      O.Cache = Word.str();
    else if (Word.consume_front("--nvcc=") || !Word.starts_with("-"))
      O.Nvcc = Word.str();
    else if (Word != "--")
      O.Spelled.push_back(Word.str());
  }
}

static Error readOptions(Options &O) {
  if (O.Nvcc.empty())
    return createStringError("no compiler; usage: " + Usage);
  if (All + !Only.empty() + Tuning.getNumOccurrences() > 1)
    return createStringError("give only one of --tuning, --only and --all");
  if (Tuning.getNumOccurrences() && Tuning.empty())
    return createStringError("--tuning needs a file");
  O.ChoosesAll = All;
  O.Globs = Only;
  O.Tuning = Tuning;
  O.IsAutomatic = Auto;
  O.IsStrict = Strict;
  O.IsVerbose = Verbose;
  O.ClangFlags = ClangFlags;
  return Error::success();
}

int main(int Argc, const char **Argv) {
  const InitLLVM Init(Argc, Argv);
  initTool("unroll-nvcc");
  ArrayRef<const char *> Words(Argv + 1, Argv + Argc);
  Options O;
  takeFront(Words, O);

  std::vector<const char *> Own = {Argv[0]};
  for (const std::string &Word : O.Spelled)
    Own.push_back(Word.c_str());
  cl::HideUnrelatedOptions(Category);
  cl::ParseCommandLineOptions(
      Own.size(), Own.data(),
      ("Swaps kernels from clang and the plugin into nvcc's build\n\n  " +
       Usage + "\n")
          .str());

  const ExitOnError Exit("unroll-nvcc: error: ");
  Exit(readOptions(O));
  return Exit(launch(O, Exit(Toolchain::find(Argv[0])),
                     Arguments(Words.begin(), Words.end())));
}
