//===- Handover.cpp - Leaves a command to nvcc ----------------------------===//

#include "Handover.h"
#include "Dependencies.h"
#include "common/Nvcc/NvccOptions.h"
#include "common/Nvcc/NvccSteps.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/xxhash.h"
#include <future>
#include <unistd.h>

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::launcher;
using namespace convergent_unroll::tools;

Arguments Handover::getOwnFiles() const {
  Arguments Paths = {Tools.Config};
  for (const char *Name :
       {"/bin/unroll-nvcc", "/lib/ConvergentUnroll.so",
        "/lib/ConvergentUnrollFrontend.so", "/lib/NvccDialect.so",
        "/include/nvcc_compat.h", "/include/nvcc_compat_atomics.h"})
    // The plugins for the front end are optional.
    if (sys::fs::exists(Tools.Home + Name))
      Paths.push_back(Tools.Home + Name);
  if (!O.Tuning.empty())
    Paths.push_back(getAbsolutePath("", O.Tuning));
  return Paths;
}

/// Becomes \p Command, so that its streams, signals and status are ours.
static Error replaceWith(Arguments Command) {
  std::vector<char *> Words;
  for (std::string &Word : Command)
    Words.push_back(Word.data());
  Words.push_back(nullptr);
  execvp(Words[0], Words.data());
  return createStringError("cannot run '" + Command[0] +
                           "': " + errnoAsErrorCode().message());
}

Error Handover::becomeNvcc(const Arguments &Flags) const {
  Arguments Words = {O.Nvcc};
  if (!O.Cache.empty())
    Words.insert(Words.begin(), O.Cache);
  append_range(Words, Flags);
  return replaceWith(Words);
}

static std::string hashText(StringRef Text) {
  return utohexstr(xxh3_64bits(Text));
}

Error Handover::becomeCcache(const Arguments &Flags) const {
  // ccache would have looked at nvcc's size and time, had it been the compiler.
  std::string Hidden = join(addFlagsOfEnvironment({""}), "\n");
  sys::fs::file_status Status;
  if (const auto Path = sys::findProgramByName(O.Nvcc);
      Path && !sys::fs::status(*Path, Status))
    Hidden += utostr(Status.getSize()) + ' ' +
              itostr(sys::toTimeT(Status.getLastModificationTime()));

  // ccache would take a bare path for a second input, and not cache.
  Arguments Words = {O.Cache, Tools.Home + "/bin/unroll-nvcc"};
  append_range(Words, O.Spelled);
  Words.push_back("--cache-key=" + hashText(Hidden));
  Words.push_back("--nvcc=" + O.Nvcc);
  append_range(Words, Flags);
  return replaceWith(Words);
}

int Handover::runNvcc(const Arguments &Flags) const {
  Arguments Words = {O.Nvcc};
  append_range(Words, Flags);
  const ProcessResult Run = runProcessUncaptured(Words);
  errs() << Run.Log;
  return Run.ExitCode;
}

Error Handover::addDependencies(StringRef From, StringRef To) const {
  auto Buffer = readFile(From);
  if (!Buffer)
    return Buffer.takeError();
  DependencyRule Rule((*Buffer)->getBuffer(), Command.WantsPhonyTargets);
  for (const std::string &Path : getOwnFiles())
    Rule.addFile(Path);
  return writeFile(To, [&](raw_ostream &OS) { OS << Rule.getText(); });
}

Expected<int> Handover::compile(const Arguments &Flags,
                                const Arguments &Sources) const {
  if (const int Status = runNvcc(Flags))
    return Status;
  for (const std::string &Source : Sources)
    if (const std::string Path = Command.getDependencyFile(Source);
        Command.WritesDependencies && sys::fs::is_regular_file(Path))
      if (Error Err = addDependencies(Path, Path))
        return Err;
  return 0;
}

Expected<int> Handover::listDependencies(Arguments Flags) const {
  Scratch Files;
  std::string To =
      Command.DependencyFile.empty() ? Command.Output : Command.DependencyFile;
  std::string From = To;
  if (To.empty() || To == "-") {
    To = "-";
    From = Files.create("d");
    append_range(Flags, Arguments{"-MF", From});
  }
  if (const int Status = runNvcc(Flags))
    return Status;
  if (Error Err = addDependencies(From, To))
    return Err;
  return 0;
}

/// nvcc's own -E shows the code for one architecture and none that is for the
/// host alone, so this gives what each pass of a real compile reads.
static Error preprocessEveryPass(const std::string &Nvcc, Arguments Flags,
                                 std::string &Text) {
  Scratch Files;
  for (const StringRef Name : {"preprocess", "output-file", "keep-dir"})
    Flags = withoutNvccOption(Flags, Name);
  append_range(
      Flags, Arguments{"-c", "--keep", "--keep-dir", Files.createDirectory()});
  Expected<NvccSteps> Listed = NvccSteps::list(Nvcc, Flags);
  if (!Listed)
    return Listed.takeError();
  std::vector<std::pair<StringRef, std::future<ProcessResult>>> Passes;
  for (const NvccStep &Step : Listed->Steps)
    if (Step.preprocesses())
      Passes.emplace_back(
          Step.getValue("-o"),
          std::async(std::launch::async, [&] { return Listed->run(Step); }));
  if (Passes.empty())
    return createStringError("nvcc's steps are of an unknown form");
  for (auto &[Output, Pass] : Passes) {
    if (const ProcessResult Run = Pass.get(); !Run.Succeeded)
      return createStringError(Run.Log);
    auto Buffer = readFile(Output);
    if (!Buffer)
      return Buffer.takeError();
    Text += (*Buffer)->getBuffer();
  }
  return Error::success();
}

Expected<int>
Handover::preprocessForCcache(const Arguments &Flags,
                              const Arguments &OptionsFiles) const {
  std::string Text;
  if (Error Err = preprocessEveryPass(O.Nvcc, Flags, Text))
    return Err;
  // A line marker has ccache watch a file, and the hash covers the case where
  // it will not.
  Arguments Paths = getOwnFiles();
  append_range(Paths, OptionsFiles);
  for (const std::string &Path : Paths) {
    auto Buffer = readFile(Path);
    if (!Buffer)
      return Buffer.takeError();
    Text += "# 1 \"" + Path + "\"\nextern int unroll_nvcc_" +
            hashText((*Buffer)->getBuffer()) + ";\n";
  }
  if (Error Err = writeFile(Command.Output.empty() ? "-" : Command.Output,
                            [&](raw_ostream &OS) { OS << Text; }))
    return Err;
  return 0;
}
