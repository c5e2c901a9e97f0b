//===- Main.cpp - unroll-check: run a kernel before and after -------------===//

#include "Compare.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Verifier.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Linker/Linker.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/SourceMgr.h"

using namespace llvm;
using namespace convergent_unroll::check;

static cl::OptionCategory Category("unroll-check options");
static cl::opt<std::string> BeforePath(cl::Positional, cl::Required,
                                       cl::desc("BEFORE"), cl::cat(Category));
static cl::opt<std::string> AfterPath(cl::Positional, cl::Required,
                                      cl::desc("AFTER"), cl::cat(Category));
static cl::list<std::string>
    Kernels("kernel", cl::CommaSeparated, cl::value_desc("NAME,..."),
            cl::desc("The kernels to run (default: all external functions)"),
            cl::cat(Category));
static cl::opt<std::string> Block("block", cl::init("64"),
                                  cl::value_desc("X,Y,Z"),
                                  cl::desc("Threads in a block (default 64)"),
                                  cl::cat(Category));
static cl::opt<std::string> Grid("grid", cl::init("1"), cl::value_desc("X,Y,Z"),
                                 cl::desc("Blocks in the grid (default 1)"),
                                 cl::cat(Category));
static cl::list<std::string> Arguments(
    "arg", cl::value_desc("VALUE"),
    cl::desc("The next argument: a number, a range FIRST..LAST to try each of, "
             "a buffer i32[64], i32[64]=1,2,3 or the misaligned i32[64]+4, "
             "or @0+16 for an address in argument 0"),
    cl::cat(Category));
static cl::opt<bool>
    Lockstep("lockstep",
             cl::desc("Let a warp's volatile accesses run in lockstep, and its "
                      "shuffles and votes order memory"),
             cl::cat(Category));
static cl::opt<std::string>
    OtherPath("link", cl::value_desc("FILE"),
              cl::desc("Link BEFORE and AFTER with this file's IR"),
              cl::cat(Category));
static cl::opt<std::string>
    LaunchesPath("launches", cl::value_desc("FILE"),
                 cl::desc("Run a JSON array of {kernel, block, grid, args}, "
                          "all strings, and optionally a Boolean lockstep"),
                 cl::cat(Category));
static cl::opt<std::uint64_t>
    MaxSteps("max-steps", cl::init(20'000'000),
             cl::desc("The most instructions that a launch of BEFORE may run"),
             cl::cat(Category));
static cl::opt<bool>
    PrintMemory("print-memory",
                cl::desc("Print the buffers that BEFORE leaves, as words"),
                cl::cat(Category));

namespace {
/// In order of precedence when there are several launches.
enum ExitCode : std::uint8_t { Different = 1, CannotRun, Undefined, Same };
} // namespace

/// So that a transformation which only makes a kernel slower does not fail.
constexpr unsigned StepAllowance = 8;

static Expected<std::unique_ptr<Module>> load(StringRef Path,
                                              LLVMContext &Context) {
  SMDiagnostic Diagnostic;
  std::unique_ptr<Module> M = parseIRFile(Path, Diagnostic, Context);
  if (!M)
    return createFileError(Path, cannotRun(Diagnostic.getMessage()));
  if (verifyModule(*M, &errs()))
    return createFileError(Path, cannotRun("the IR is not valid"));
  return M;
}

static Expected<std::unique_ptr<Module>> loadAndLink(StringRef Path,
                                                     LLVMContext &Context) {
  Expected<std::unique_ptr<Module>> M = load(Path, Context);
  if (!M || OtherPath.empty())
    return M;
  Expected<std::unique_ptr<Module>> Other = load(OtherPath, Context);
  if (!Other)
    return Other;
  // LLVM's own handler would exit with the code that means a difference.
  std::string Problem;
  Context.setDiagnosticHandlerCallBack(
      [](const DiagnosticInfo *Info, void *Text) {
        raw_string_ostream OS(*static_cast<std::string *>(Text));
        DiagnosticPrinterRawOStream Printer(OS);
        Info->print(Printer);
      },
      &Problem);
  const bool Failed = Linker::linkModules(**M, std::move(*Other));
  Context.setDiagnosticHandlerCallBack(nullptr);
  if (Failed)
    return createFileError(OtherPath, cannotRun(Problem));
  return M;
}

/// Adds a launch for each combination of the ranges among the arguments.
static void expandRanges(Launch What, std::vector<Launch> &Launches) {
  for (std::string &Argument : What.Arguments) {
    const auto [FirstText, LastText] = StringRef(Argument).split("..");
    int First = 0;
    int Last = 0;
    if (!to_integer(FirstText, First) || !to_integer(LastText, Last) ||
        First > Last)
      continue;
    for (const int Value : seq_inclusive(First, Last)) {
      Argument = itostr(Value);
      expandRanges(What, Launches);
    }
    return;
  }
  Launches.push_back(std::move(What));
}

static Expected<std::vector<Launch>> getLaunches(const Module &M) {
  std::vector<Launch> Launches;
  if (LaunchesPath.empty()) {
    std::vector<std::string> Names = Kernels;
    for (const Function &F : M)
      if (Kernels.empty() && F.hasExternalLinkage() && !F.isDeclaration())
        Names.push_back(F.getName().str());
    if (Names.empty())
      return createFileError(BeforePath, cannotRun("there is no kernel"));
    for (const std::string &Name : Names)
      expandRanges({Name, Block, Grid, Arguments, Lockstep}, Launches);
    return Launches;
  }
  if (!Kernels.empty() || !Arguments.empty() || Lockstep)
    return cannotRun("--launches replaces --kernel, --arg and --lockstep");
  const auto File = MemoryBuffer::getFile(LaunchesPath);
  if (Error E = File ? json::parse<std::vector<Launch>>((*File)->getBuffer())
                           .moveInto(Launches)
                     : errorCodeToError(File.getError()))
    return createFileError(LaunchesPath, std::move(E));
  return Launches;
}

static void print(const Object &Buffer) {
  outs() << "  " << Buffer.Name << ":";
  Scalar Word{APInt(32, 0)};
  for (std::size_t At = 0; At + 4 <= Buffer.Data.size(); At += 4) {
    Buffer.Data.read(At, Word);
    outs() << " " << (Word.Poison ? "poison" : utostr(Word.get()));
  }
  outs() << "\n";
}

static ExitCode report(Error E, ExitCode IfUndefined, StringRef Label) {
  ExitCode Code = CannotRun;
  handleAllErrors(std::move(E), [&](const StringError &Cause) {
    if (isUndefined(Cause))
      Code = IfUndefined;
    outs() << (Code == CannotRun ? "error" : Label) << ": "
           << Cause.getMessage() << "\n";
  });
  return Code;
}

static ExitCode check(Module &Before, Module &After, const Launch &What) {
  outs() << What.Kernel << "(" << join(What.Arguments, ", ") << "): ";
  Expected<Outcome> Old = run(Before, What, MaxSteps);
  if (!Old)
    return report(Old.takeError(), Undefined, "undefined");
  Expected<Outcome> New = run(
      After, What, SaturatingMultiply<std::uint64_t>(MaxSteps, StepAllowance));
  if (!New)
    return report(New.takeError(), Different, "different: newly undefined");
  const std::optional<std::string> Difference = findDifference(*Old, *New);
  outs() << (Difference ? "different: " + *Difference : "same") << "\n";
  if (PrintMemory)
    for_each(Old->Globals, print);
  return Difference ? Different : Same;
}

int main(int Count, char **Words) {
  const InitLLVM Init(Count, Words);
  cl::HideUnrelatedOptions(Category);
  if (!cl::ParseCommandLineOptions(
          Count, Words,
          "Runs a GPU kernel's IR before and after a transformation, and "
          "compares\nits results and each convergent operation's partners.\n"
          "Exit code: 0 same, 1 different, 2 error, 3 BEFORE is undefined.\n",
          &errs()))
    return CannotRun;

  const ExitOnError OrExit("unroll-check: error: ", CannotRun);
  LLVMContext Context;
  const std::unique_ptr<Module> Before =
      OrExit(loadAndLink(BeforePath, Context));
  const std::unique_ptr<Module> After = OrExit(loadAndLink(AfterPath, Context));
  ExitCode Worst = Same;
  for (const Launch &What : OrExit(getLaunches(*Before)))
    Worst = std::min(Worst, check(*Before, *After, What));
  return Worst == Same ? 0 : Worst;
}
