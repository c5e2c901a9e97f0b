//===- Options.cpp - What the user asks of a measurement ------------------===//

#include "Options.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::tune;

static constexpr StringLiteral ToolName = "unroll-tune";

cl::OptionCategory options::Category("Tuning options");

cl::opt<std::string> options::Output(
    "o", cl::value_desc("path"), cl::cat(Category),
    cl::sub(cl::SubCommand::getAll()),
    cl::desc("The tuning file (default: unroll-tuning.json), or the folder to "
             "prepare"));
cl::opt<std::string> options::Patch(
    "patch", cl::ValueOptional, cl::value_desc("file"), cl::cat(Category),
    cl::sub(cl::SubCommand::getAll()),
    cl::desc("Also write the choices as a diff of pragmas (default: "
             "unroll-tuning.patch)"));
cl::opt<std::string>
    options::Results("results", cl::value_desc("file"), cl::cat(Category),
                     cl::desc("Write every candidate's times as JSON"));
cl::opt<std::string> options::Kernel(
    "kernel", cl::value_desc("regex"), cl::cat(Category),
    cl::sub(cl::SubCommand::getAll()),
    cl::desc("Only kernels whose plain or mangled name matches"));
cl::opt<double> options::Budget(
    "budget", cl::init(2), cl::value_desc("seconds"), cl::cat(Category),
    cl::desc("The replay time to aim at for each kernel (default: 2)"));
cl::opt<double> options::Timeout(
    "timeout", cl::init(60), cl::value_desc("seconds"), cl::cat(Category),
    cl::desc("How long one replay may take at the most (default: 60)"));
cl::opt<CacheState> options::Cache(
    "cache", cl::cat(Category), cl::desc("What L2 holds before each replay"),
    cl::values(clEnumValN(CacheState::Warm, "warm",
                          "The kernel's arrays, if they fit (default)"),
               clEnumValN(CacheState::Cold, "cold", "None of its data")));
cl::opt<bool> options::AllowsRounding(
    "allow-rounding", cl::cat(Category),
    cl::desc("Also choose code whose results differ only by fused multiplies "
             "and adds, or by the order of floating-point atomics"));
cl::opt<bool> options::TriesFacts(
    "facts", cl::init(true), cl::cat(Category),
    cl::desc(
        "Specialise kernels for what their launches share (default: true)"));
cl::opt<bool> options::FirstLaunch(
    "first-launch", cl::cat(Category),
    cl::desc("Take no profile: measure each kernel's first launch, and stop "
             "the program after the last"));
cl::opt<std::string> options::Lock(
    "lock", cl::value_desc("file"), cl::cat(Category),
    cl::desc("Take turns on the GPU with other tuners that name this file"));
cl::opt<unsigned>
    options::Threads("j", cl::Prefix, cl::value_desc("n"), cl::cat(Category),
                     cl::sub(cl::SubCommand::getAll()),
                     cl::desc("Compiles to run at once (default: one a core)"));

static Error checkValues() {
  std::string Problem;
  if (!options::Kernel.empty() && !Regex(options::Kernel).isValid(Problem))
    return createStringError("--kernel: " + Problem);
  constexpr double Day = 86400;
  if (!(options::Budget >= 0 && options::Budget <= Day))
    return createStringError("--budget needs 0 to 86400 seconds");
  if (!(options::Timeout > 0 && options::Timeout <= Day))
    return createStringError("--timeout needs over 0, up to 86400 seconds");
  return Error::success();
}

std::vector<std::string> options::parse(int Argc, char **Argv,
                                        StringRef Overview) {
  char **End = Argv + Argc;
  char **Dashes = std::find(Argv, End, StringRef("--"));
  for (cl::SubCommand *Command : cl::getRegisteredSubcommands())
    cl::HideUnrelatedOptions(Category, *Command);
  cl::ParseCommandLineOptions(Dashes - Argv, Argv, Overview);
  if (const int Status = finish(checkValues()))
    std::exit(Status);
  if (Patch.getNumOccurrences() && Patch.empty())
    Patch = "unroll-tuning.patch";
  return {Dashes == End ? End : Dashes + 1, End};
}

bool options::selects(StringRef Symbol) {
  if (Kernel.empty())
    return true;
  const Regex Pattern(Kernel);
  return Pattern.match(Symbol) || Pattern.match(demangle(Symbol));
}

raw_ostream &tune::progress() { return errs() << ToolName << ": "; }

raw_ostream &tune::warning() { return WithColor::warning(errs(), ToolName); }

int tune::finish(Error Outcome) {
  if (!Outcome)
    return 0;
  WithColor::error(errs(), ToolName)
      << StringRef(toString(std::move(Outcome))).rtrim() << '\n';
  return 1;
}
