//===- Main.cpp - Finds the best unroll counts by measuring ---------------===//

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
    "  unroll-tune (FILE... | -p BUILD) [options] -- PROGRAM [ARGUMENTS]\n"
    "  unroll-tune prepare (FILE... | -p BUILD) -o DIR [-- CLANG-FLAGS]\n"
    "  DIR/measure [options] -- PROGRAM [ARGUMENTS]\n"
    "  unroll-tune merge (TUNING-FILE... | DIR...) -o OUTPUT\n\n"
    "It needs an NVIDIA GPU; AMD's are not supported.\n";

/// \p Arch is for files whose flags name none; empty for the usual default.
static Expected<std::vector<Job>> getJobs(Arguments Flags, StringRef Arch) {
  append_range(Flags, ExtraFlags);
  std::vector<Job> Jobs;
  if (!BuildDirectory.empty()) {
    if (Error Err =
            tools::readCompilationDatabase(BuildDirectory, Inputs, Flags)
                .moveInto(Jobs))
      return Err;
  } else if (Inputs.empty()) {
    return createStringError("no input: name a file, or a build with -p");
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
  if (Error Err = getJobs(Flags, "").moveInto(Jobs))
    return Err;
  Expected<Preparer::Settings> S = getSettings();
  if (!S)
    return S.takeError();

  tools::Scratch Files;
  Prepared Folder{Files.createDirectory(), false, {}};
  if (Error Err = Preparer(Tools, Folder, *S).prepare(Jobs))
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

static Error tuneProgram(const tools::Toolchain &Tools, StringRef Runtime,
                         const Arguments &Command) {
  if (Command.empty())
    return createStringError("name the program to run, after --");
  if (Error Err = getJobs({}, "").takeError())
    return Err;
  Expected<Preparer::Settings> S = getSettings();
  if (!S)
    return S.takeError();

  tools::Scratch Files;
  Prepared Folder{Files.createDirectory(), false, {}};
  if (const auto Failure =
          sys::fs::create_link(Runtime + "/lib", Folder.getPath("lib")))
    return createFileError(Folder.Directory, Failure);
  std::optional<Preparer> Candidates;
  Session Run(Folder, Command, [&](const PreparedKernel &K, auto Wanted) {
    return Candidates->compileMore(K, Wanted);
  });
  if (Error Err = Run.checkSetup())
    return Err;

  // The profile comes first, so that only what matters is compiled.
  if (!options::FirstLaunch) {
    if (Error Err = Run.profile())
      return Err;
    S->Selects = [&](StringRef Symbol) {
      return options::selects(Symbol) && Run.isWorthwhile(Symbol);
    };
  }
  std::vector<Job> Jobs;
  if (Error Err = getJobs({}, Run.getArch()).moveInto(Jobs))
    return Err;
  const auto Fits = [&](const Job &J) {
    return J.Arch.empty() || runsOn(J.Arch, Run.getArch());
  };
  if (any_of(Jobs, Fits))
    erase_if(Jobs, std::not_fn(Fits));
  if (Error Err = Candidates.emplace(Tools, Folder, *S).prepare(Jobs))
    return Err;
  return Run.measure();
}

static Error mergeTunings() {
  std::vector<TuningFile> Parts;
  for (const std::string &Path : Inputs)
    if (Error Err = TuningFile::read(Path).moveInto(Parts.emplace_back()))
      return Err;
  Expected<TuningFile> Whole = updateTuning(Parts);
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
