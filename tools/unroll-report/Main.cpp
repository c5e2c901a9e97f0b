//===- Main.cpp - What became of each loop, and what limits it ------------===//

#include "Analyze.h"
#include "ConvergentUnroll/Analysis/Source/Launches.h"
#include "common/Process/Cleanup.h"
#include "common/Project/Project.h"
#include "unroll-report/Advice/Findings.h"
#include "unroll-report/Output/Output.h"
#include "unroll-report/Output/Summary.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Support/ThreadPool.h"
#include "llvm/Support/WithColor.h"
#include <mutex>

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::report;

namespace {
enum class Format : std::uint8_t { Text, HTML, JSON };
enum Failure : std::uint8_t { DroppedPragma, LostOccupancy, Stack, Spills };
enum ExitCode : std::uint8_t { Success, BadInput, FailedCheck };
} // namespace

static cl::OptionCategory Category("Report options");
static cl::list<std::string> Files(cl::Positional, cl::cat(Category),
                                   cl::desc("FILE... [-- CLANG-FLAGS]"));
static cl::opt<std::string>
    BuildDirectory("p", cl::value_desc("build-dir"), cl::cat(Category),
                   cl::desc("Report the files of a compile_commands.json"));
static cl::opt<unsigned>
    Threads("j", cl::Prefix, cl::value_desc("n"), cl::cat(Category),
            cl::desc("Files to compile at once (default: one a core)"));
static cl::opt<std::string>
    Block("block", cl::value_desc("x,y,z"), cl::cat(Category),
          cl::desc("The block's shape (default: as launched, or a guess)"));
static cl::opt<std::string>
    Model("model", cl::value_desc("name"), cl::cat(Category),
          cl::desc("A GPU's memory model, or fpga (default: the target's)"));
static cl::opt<std::string>
    TuningPath("tuning", cl::value_desc("file"), cl::cat(Category),
               cl::desc("Advise from the times that unroll-tune measured"));
static cl::opt<bool>
    WithNvcc("nvcc", cl::cat(Category),
             cl::desc("Show nvcc's registers too (default: in HTML only)"));
static cl::opt<Format> OutputFormat(
    "format", cl::cat(Category), cl::desc("The output's format"),
    cl::values(clEnumValN(Format::Text, "text", "Diagnostics (default)"),
               clEnumValN(Format::HTML, "html", "One self-contained page"),
               clEnumValN(Format::JSON, "json", "Versioned JSON")));
static cl::opt<std::string> OutputPath("o", cl::init("-"),
                                       cl::value_desc("file"),
                                       cl::cat(Category),
                                       cl::desc("Where to write the report"));
static cl::opt<bool>
    Verbose("verbose", cl::cat(Category),
            cl::desc("Show every loop, access and instance in the text"));
static cl::alias VerboseAlias("v", cl::aliasopt(Verbose));
static cl::bits<Failure> FailOn(
    "fail-on", cl::CommaSeparated, cl::cat(Category),
    cl::desc("Exit with status 2 on any of these"),
    cl::values(clEnumValN(DroppedPragma, "dropped-pragma",
                          "An unroll pragma that is not honoured"),
               clEnumValN(LostOccupancy, "lost-occupancy",
                          "Less occupancy or a smaller largest block"),
               clEnumValN(Stack, "stack", "A kernel that uses the stack"),
               clEnumValN(Spills, "spills", "A kernel that spills")));
static cl::opt<unsigned> StockTimeout(
    "stock-timeout", cl::init(20), cl::value_desc("seconds"), cl::cat(Category),
    cl::desc("Stop stock clang this long after thrice the plugin's time"));

static raw_ostream &error() {
  return WithColor::error(errs(), "unroll-report");
}

static Expected<BlockShape> parseBlock(StringRef Text) {
  SmallVector<StringRef> Parts;
  Text.split(Parts, ',');
  BlockShape Shape = {1, 1, 1};
  bool IsValid = Parts.size() <= Shape.size();
  for (auto [Part, Size] : zip(Parts, Shape))
    IsValid &= to_integer(Part.trim(), Size, 10);
  if (!IsValid || !isLaunchable(Shape))
    return createStringError("--block needs X[,Y[,Z]] with 1 to 1024 threads "
                             "in all, not '" +
                             Text + "'");
  return Shape;
}

static Expected<Settings> getSettings(const char *Argv0) {
  Settings S;
  S.StockPatience = std::chrono::seconds(StockTimeout);
  if (Block.getNumOccurrences())
    if (Error Err = parseBlock(Block).moveInto(S.Block))
      return Err;
  S.Model = findMemoryModel(Model);
  S.IsForFpga = Model == FpgaModelName;
  if (Model.getNumOccurrences() && !S.Model && !S.IsForFpga)
    return createStringError(
        "unknown memory model '" + Model + "'; there are " +
        join(map_range(getMemoryModels(),
                       [](const MemoryModel &M) { return M.Name; }),
             ", ") +
        ", " + FpgaModelName);
  S.WithNvcc =
      WithNvcc.getNumOccurrences() ? WithNvcc : OutputFormat == Format::HTML;
  if (TuningPath.getNumOccurrences()) {
    S.Tuned = {TuningPath, {}};
    if (Error Err = TuningFile::read(TuningPath).moveInto(S.Tuned->Contents))
      return Err;
  }
  if (Error Err = Toolchain::find(Argv0).moveInto(S.Tools))
    return Err;
  return S;
}

static void printError(const Message &M) {
  // A compiler's output speaks for itself.
  if (StringRef(M.Text).ends_with("\n"))
    errs() << M.Text;
  else
    error() << "'" << M.File << "': " << M.Text << '\n';
}

/// A file that cannot be used goes to \p Errors, and does not stop the others.
static Expected<std::vector<Job>> getJobs(const Arguments &Flags,
                                          std::vector<Message> &Errors) {
  for (const std::string &File : Files)
    if (sys::fs::equivalent(File, OutputPath))
      return createStringError("-o would overwrite the input '" + File + "'");
  if (sys::fs::equivalent(TuningPath, OutputPath))
    return createStringError("-o would overwrite the tuning file");
  if (!BuildDirectory.empty())
    return readCompilationDatabase(BuildDirectory, Files, Flags);
  if (Files.empty())
    return createStringError("no input: name a file, or a build with -p");

  std::vector<Job> Jobs;
  for (const std::string &File : Files) {
    const std::vector<Job> OfFile = createJobsForNamedFile(File, Flags);
    if (const auto Buffer = MemoryBuffer::getFile(File); !Buffer)
      Errors.push_back({File, Buffer.getError().message()});
    else if (OfFile.empty())
      Errors.push_back({File, "host code, by its name and flags; for device "
                              "code add -- -x cuda, hip or cl, or "
                              "-fopenmp --offload-arch=ARCH"});
    else
      append_range(Jobs, OfFile);
  }
  for_each(Errors, printError);
  return Jobs;
}

static Report runJob(const Job &J, const Settings &S) {
  Report Result;
  if (Error Err = analyze(J, S).moveInto(Result))
    Result.Errors.push_back({J.File, toString(std::move(Err))});
  // A project's host files are no error unless the user names them.
  else if (Result.Kernels.empty() && !Files.empty())
    Result.Errors.push_back(
        {J.File, "host code only, or no kernel among its device code (a "
                 "template needs an instance)"});
  return Result;
}

/// The order of the report is that of \p Jobs, whichever ends first.
static void runJobs(ArrayRef<Job> Jobs, const Settings &S, Report &Whole) {
  std::vector<Report> Parts(Jobs.size());
  std::mutex Terminal;
  unsigned Done = 0;
  DefaultThreadPool Pool(hardware_concurrency(Threads));
  for (size_t I = 0; I < Jobs.size(); ++I)
    Pool.async([&, I] {
      Parts[I] = runJob(Jobs[I], S);
      const std::scoped_lock Lock(Terminal);
      if (!BuildDirectory.empty())
        errs() << formatv("[{0}/{1}] {2} {3}\n", ++Done, Jobs.size(),
                          Jobs[I].File, Jobs[I].Arch);
      for_each(Parts[I].Errors, printError);
    });
  Pool.wait();

  for (Report &Part : Parts) {
    move(Part.Kernels, std::back_inserter(Whole.Kernels));
    append_range(Whole.Notes, Part.Notes);
    append_range(Whole.Errors, Part.Errors);
    Whole.LacksCosts |= Part.LacksCosts;
    Whole.LacksPluginCosts |= Part.LacksPluginCosts;
  }
}

static ExitCode check(const Report &R) {
  const Totals Sum = getTotals(R);
  ExitCode Code = Success;
  if (FailOn.isSet(DroppedPragma) && Sum.Dropped) {
    error() << pluralize(Sum.Dropped, "unroll pragma") << " dropped\n";
    Code = FailedCheck;
  }
  if (FailOn.isSet(LostOccupancy) && Sum.Losses) {
    error() << "occupancy or block size lost in "
            << pluralize(Sum.Losses, "kernel") << '\n';
    Code = FailedCheck;
  }
  if (FailOn.isSet(Stack) && Sum.UsingStack) {
    error() << "the stack is used by " << pluralize(Sum.UsingStack, "kernel")
            << '\n';
    Code = FailedCheck;
  }
  if (FailOn.isSet(Spills) && Sum.Spilling) {
    error() << "registers are spilled by " << pluralize(Sum.Spilling, "kernel")
            << '\n';
    Code = FailedCheck;
  }
  if ((FailOn.isSet(Stack) || FailOn.isSet(Spills)) && R.LacksPluginCosts) {
    error() << "cannot check the stack or spills, which are unknown for some "
               "kernels\n";
    return BadInput;
  }
  if (FailOn.isSet(LostOccupancy) && R.LacksCosts) {
    error() << "cannot check occupancy, which is unknown for some kernels\n";
    return BadInput;
  }
  return R.Errors.empty() ? Code : BadInput;
}

static Error writeReport(const Report &R) {
  return writeFile(OutputPath, [&](raw_ostream &OS) {
    if (OutputFormat == Format::Text)
      printText(OS, R, Verbose);
    else if (OutputFormat == Format::HTML)
      printHTML(OS, R);
    else
      printJSON(OS, R);
  });
}

int main(int Argc, char **Argv) {
  const InitLLVM Init(Argc, Argv);
  initTool("unroll-report");
  char **End = Argv + Argc;
  char **Dashes = std::find(Argv, End, StringRef("--"));
  const Arguments Flags(Dashes == End ? End : Dashes + 1, End);

  cl::HideUnrelatedOptions(Category);
  std::string Complaint;
  raw_string_ostream Complaints(Complaint);
  if (!cl::ParseCommandLineOptions(
          Dashes - Argv, Argv,
          "What became of a kernel's loops, and what limits them\n",
          &Complaints)) {
    if (!Complaint.empty())
      errs() << StringRef(Complaint).split('\n').first
             << " (clang's flags go after --)\n";
    return BadInput;
  }
  // Reading invalid IR would otherwise end the program.
  cl::getRegisteredOptions()["disable-auto-upgrade-debug-info"]->addOccurrence(
      0, "", "true");
  InitializeAllTargets();
  InitializeAllTargetMCs();

  const ExitOnError Exit("unroll-report: error: ", BadInput);
  const Settings S = Exit(getSettings(Argv[0]));
  Report R;
  runJobs(Exit(getJobs(Flags, R.Errors)), S, R);
  if (R.Kernels.empty() && !R.Errors.empty())
    return BadInput;
  Exit(writeReport(R));
  return check(R);
}
