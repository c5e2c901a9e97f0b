//===- Main.cpp - Finds the best unroll counts by measuring ---------------===//

#include "Build/Outcome.h"
#include "Measure/Options.h"
#include "Measure/Patch.h"
#include "Measure/Session.h"
#include "Measure/Tuning.h"
#include "Prepare/Folder.h"
#include "Prepare/Preparer.h"
#include "common/Process/Cleanup.h"
#include "common/Project/Project.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/InitLLVM.h"

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::tune;
using tools::Arguments;
using tools::Job;

static cl::SubCommand PrepareCommand(
    "prepare",
    "Compile candidates into a folder, whose `measure` needs no clang");
static cl::SubCommand MergeCommand("merge",
                                   "Merge tuning files, or prepared folders");
static cl::SubCommand &TuneCommand = cl::SubCommand::getTopLevel();

static cl::list<std::string> Inputs(cl::Positional, cl::desc("FILE..."),
                                    cl::cat(options::Category),
                                    cl::sub(TuneCommand),
                                    cl::sub(PrepareCommand),
                                    cl::sub(MergeCommand));
static cl::opt<std::string>
    BuildDirectory("p", cl::value_desc("build-dir"), cl::cat(options::Category),
                   cl::sub(TuneCommand), cl::sub(PrepareCommand),
                   cl::desc("Take the files of a compile_commands.json"));
static cl::opt<std::string> BuildCommand(
    "build", cl::value_desc("command"), cl::cat(options::Category),
    cl::desc("Learn the files from this build, and rebuild with what wins"));
static cl::list<std::string> ExtraFlags("extra-arg", cl::value_desc("flag"),
                                        cl::cat(options::Category),
                                        cl::sub(TuneCommand),
                                        cl::sub(PrepareCommand),
                                        cl::desc("A further flag for clang"));
static cl::opt<unsigned> MostCandidates(
    "candidates", cl::init(48), cl::value_desc("n"), cl::cat(options::Category),
    cl::sub(TuneCommand), cl::sub(PrepareCommand),
    cl::desc("The most settings to prepare for each kernel (default: 48)"));
static cl::list<std::string>
    Builds("compare", cl::value_desc("name=flags"), cl::cat(options::Category),
           cl::sub(TuneCommand), cl::sub(PrepareCommand),
           cl::desc("Time this build of each kernel, and search nothing"));

static constexpr StringLiteral Overview =
    "Finds the best unroll counts for a CUDA program by measuring it\n\n"
    "  unroll-tune --build=COMMAND [options] -- PROGRAM [ARGUMENTS]\n"
    "  unroll-tune (FILE... | -p BUILD) [options] -- PROGRAM [ARGUMENTS]\n"
    "  unroll-tune prepare (FILE... | -p BUILD) -o DIR [-- CLANG-FLAGS]\n"
    "  DIR/measure [options] -- PROGRAM [ARGUMENTS]\n"
    "  unroll-tune merge (TUNING-FILE... | DIR...) -o OUTPUT\n\n"
    "It needs an NVIDIA GPU; AMD's are not supported.\n";

/// \p Arch is for files whose flags name none; empty for the usual default.
static Expected<std::vector<Job>> getJobs(StringRef Database, Arguments Flags,
                                          StringRef Arch) {
  append_range(Flags, ExtraFlags);
  std::vector<Job> Jobs;
  if (!Database.empty()) {
    if (Error Err = tools::readCompilationDatabase(Database, Inputs, Flags)
                        .moveInto(Jobs))
      return Err;
  } else if (Inputs.empty()) {
    return createStringError(
        "no input: name a file, or a build with --build or -p");
  } else {
    if (!Arch.empty() && none_of(Flags, [](StringRef Flag) {
          return Flag.starts_with("--offload-arch") ||
                 Flag.starts_with("--cuda-gpu-arch");
        }))
      Flags.push_back(("--offload-arch=" + Arch).str());
    for (const std::string &File : Inputs) {
      if (Error Err = tools::readFile(File).takeError())
        return Err;
      append_range(Jobs, tools::createJobsForNamedFile(File, Flags));
    }
  }

  const bool HasAMD = any_of(Jobs, std::mem_fn(&Job::isAMDGPU));
  erase_if(Jobs, [](const Job &J) {
    return J.Source != tools::Language::CUDA && J.Source != tools::Language::IR;
  });
  if (Jobs.empty())
    return createStringError(HasAMD ? "AMD GPUs are not supported; only CUDA "
                                      "code for NVIDIA's can be tuned"
                                    : "there is no CUDA code among the files");
  return Jobs;
}

/// The jobs whose code runs on a card of \p Arch, or all if there are none.
static Expected<std::vector<Job>> getJobsForCard(StringRef Database,
                                                 StringRef Arch) {
  Expected<std::vector<Job>> Jobs = getJobs(Database, {}, Arch);
  const auto Fits = [&](const Job &J) {
    return J.Arch.empty() || runsOn(J.Arch, Arch);
  };
  if (Jobs && any_of(*Jobs, Fits))
    erase_if(*Jobs, std::not_fn(Fits));
  return Jobs;
}

static Expected<Preparer::Settings> getSettings() {
  Preparer::Settings S{options::selects, MostCandidates, {}};
  for (const std::string &Text : Builds)
    if (Error Err = NamedBuild::parse(Text).moveInto(S.Builds.emplace_back()))
      return Err;
  return S;
}

static Error prepare(const tools::Toolchain &Tools, StringRef Runtime,
                     const Arguments &Flags) {
  if (options::Output.empty())
    return createStringError("name the folder to prepare with -o");
  if (Error Err = checkReplaceable(options::Output))
    return Err;
  std::vector<Job> Jobs;
  const std::string Card = expectedToOptional(findGpu()).value_or("");
  if (Error Err = getJobs(BuildDirectory, Flags, Card).moveInto(Jobs))
    return Err;
  Expected<Preparer::Settings> S = getSettings();
  if (!S)
    return S.takeError();

  tools::Scratch Files;
  Prepared Folder{Files.createDirectory(), false, {}};
  Workers Cores;
  if (Error Err = Preparer(Tools, Folder, Cores, *S).prepare(Jobs))
    return Err;
  if (Folder.Kernels.empty())
    return createStringError(options::Kernel.empty()
                                 ? "the files hold no kernel"
                                 : "no kernel matches --kernel");
  if (Error Err = writeFolder(Folder, Runtime, options::Output))
    return Err;
  printSummary(outs(), Folder);
  outs() << "Now run: " << options::Output << "/measure -- PROGRAM ARGUMENTS\n";
  return Error::success();
}

/// Runs the build, and writes its CUDA compiles to \p Database.
static Expected<Recording> learnBuild(StringRef Database) {
  progress() << "running the build to learn its commands\n";
  Expected<Recording> Build = Recording::watch(BuildCommand);
  if (!Build)
    return Build;
  if (Build->UsesTuning)
    return createStringError(
        "this build already uses unroll-nvcc or a tuning file; tune the plain "
        "build, since its kernels are the ones to beat");
  if (Error Err = Build->writeDatabase(Database))
    return Err;
  return Build;
}

/// A build that names the tuning file needs one, even if it holds nothing.
static Error reportNothingToTune(StringRef Name) {
  outs() << "Nothing to gain: '" << Name
         << "' spends its time in none of these files' kernels.\n";
  Expected<TuningFile> Tuning = updateTuning({});
  return Tuning ? writePatch(*Tuning) : Tuning.takeError();
}

static Error tuneProgram(const tools::Toolchain &Tools, StringRef Runtime,
                         const Arguments &Command) {
  if (Command.empty())
    return createStringError("name the program to run, after --");
  const bool HasBuild = BuildCommand.getNumOccurrences();
  if (HasBuild &&
      (!BuildDirectory.empty() || !Builds.empty() || options::FirstLaunch))
    return createStringError(
        "--build does not go with -p, --compare or --first-launch");
  if (!HasBuild)
    if (Error Err = getJobs(BuildDirectory, {}, "").takeError())
      return Err;
  Expected<Preparer::Settings> S = getSettings();
  if (!S)
    return S.takeError();

  tools::Scratch Files;
  Prepared Folder{Files.createDirectory(), false, {}};
  if (const auto Failure =
          sys::fs::create_link(Runtime + "/lib", Folder.getPath("lib")))
    return createFileError(Folder.Directory, Failure);
  Workers Cores;
  Session Run(Folder, Command, Cores);
  if (Error Err = Run.checkSetup())
    return Err;

  const std::string Database =
      HasBuild ? Files.create("json") : BuildDirectory.getValue();
  std::optional<Recording> Build;
  if (HasBuild)
    if (Error Err = learnBuild(Database).moveInto(Build))
      return Err;

  S->DefersCandidates = true;
  // The profile comes first, so that only what matters is compiled.
  if (!options::FirstLaunch) {
    S->ExpectsFacts = options::TriesFacts && Builds.empty();
    S->Selects = [&](StringRef Symbol) {
      return options::selects(Symbol) && Run.isWorthwhile(Symbol);
    };
  }
  Preparer Candidates(Tools, Folder, Cores, *S);
  const std::string FirstCard = Run.getArch();
  std::vector<Job> Jobs;
  if (Error Err = getJobsForCard(Database, FirstCard).moveInto(Jobs))
    return Err;
  Candidates.anticipate(Jobs);
  if (!options::FirstLaunch)
    if (Error Err = Run.profile())
      return Err;
  // The program may have used a card of another kind.
  if (Run.getArch() != FirstCard)
    if (Error Err = getJobsForCard(Database, Run.getArch()).moveInto(Jobs))
      return Err;
  if (Error Err = Candidates.prepare(Jobs))
    return Err;
  if (Folder.Kernels.empty() && options::Kernel.empty() && Builds.empty())
    return reportNothingToTune(Command.front());
  if (Error Err = Run.measure(&Candidates))
    return Err;
  return Build ? tryTuning(*Build, Folder, Run.getProgram(), Tools)
               : Error::success();
}

static Error mergeTunings() {
  TuningFile Update;
  for (const std::string &Path : Inputs) {
    Expected<TuningFile> Part = TuningFile::read(Path);
    if (!Part)
      return Part.takeError();
    Update.merge(std::move(*Part));
  }
  Expected<TuningFile> Whole = updateTuning(std::move(Update));
  return Whole ? writePatch(*Whole) : Whole.takeError();
}

static Error mergeFolders(StringRef Runtime) {
  if (options::Output.empty())
    return createStringError("name the merged folder with -o");
  if (Error Err = checkReplaceable(options::Output))
    return Err;
  std::vector<Prepared> Parts;
  for (const std::string &Path : Inputs)
    if (Error Err = Prepared::read(Path).moveInto(Parts.emplace_back()))
      return Err;
  return writeFolder(Parts, Runtime, options::Output);
}

static Error run(const char *Argv0, const Arguments &Rest) {
  if (MergeCommand && Inputs.empty())
    return createStringError("name the tuning files or folders to merge");
  if (MergeCommand && !sys::fs::is_directory(Inputs.front()))
    return mergeTunings();

  Expected<tools::Toolchain> Tools = tools::Toolchain::find(Argv0);
  if (!Tools)
    return Tools.takeError();
  Expected<std::string> Runtime = findRuntime(*Tools);
  if (!Runtime)
    return Runtime.takeError();
  return MergeCommand     ? mergeFolders(*Runtime)
         : PrepareCommand ? prepare(*Tools, *Runtime, Rest)
                          : tuneProgram(*Tools, *Runtime, Rest);
}

int main(int Argc, char **Argv) {
  const InitLLVM Init(Argc, Argv);
  tools::initTool("unroll-tune");
  return finish(run(Argv[0], options::parse(Argc, Argv, Overview)));
}
