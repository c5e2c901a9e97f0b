//===- Launch.cpp - Carries out one nvcc command --------------------------===//

#include "Launch.h"
#include "ClangBuild.h"
#include "Dependencies.h"
#include "Handover.h"
#include "Selection.h"
#include "common/Nvcc/NvccOptions.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/WithColor.h"
#include <list>

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::launcher;
using namespace convergent_unroll::tools;

using Product = NvccCommand::Product;

namespace {
class Launch {
public:
  Launch(const Options &O, const Toolchain &Tools, const Arguments &Flags)
      : O(O), Tools(Tools), Flags(Flags) {}
  Expected<int> run();

private:
  void askNvcc();
  Expected<Arguments> chooseSources();
  std::string getObstacle() const;
  Arguments getPluginFlags() const;
  Expected<int> compile(const Arguments &Sources);
  /// Says why nvcc takes \p Source over, or returns that as an error.
  Error fallBack(StringRef Source, const Twine &Reason) const;
  Error deliver(StringRef Source, const ClangBuild &Build) const;

  const Options &O;
  const Toolchain &Tools;
  const Arguments &Flags;
  /// Flags, with the contents of options files.
  Arguments Expanded;
  NvccCommand Command;
  const Handover ToNvcc{O, Tools, Command};
  std::optional<Installation> Nvcc;
  /// Why Nvcc could not be found.
  std::string InstallationProblem;
};
} // namespace

/// The line of \p Log that best says what went wrong.
static StringRef getFirstError(StringRef Log) {
  for (const StringRef Line : split(Log, '\n'))
    if (Line.contains("error") && !Line.starts_with(" ") &&
        !Line.contains("warning:") && !Line.contains("note:") &&
        !Line.starts_with("In file"))
      return Line;
  return Log.trim().split('\n').first;
}

Error Launch::fallBack(StringRef Source, const Twine &Reason) const {
  if (O.IsStrict)
    return createStringError("clang cannot compile '" + Source +
                             "': " + Reason);
  WithColor::note(errs(), "unroll-nvcc")
      << "falling back to nvcc for '" << Source << "': " << Reason << '\n';
  return Error::success();
}

/// It takes some milliseconds, which most commands need not spend.
void Launch::askNvcc() {
  if (!Nvcc && InstallationProblem.empty())
    if (Error Err = findInstallation(O.Nvcc, Command).moveInto(Nvcc))
      InstallationProblem = toString(std::move(Err));
}

Expected<Arguments> Launch::chooseSources() {
  std::optional<TuningFile> Tuning;
  if (!O.Tuning.empty())
    if (Error Err = TuningFile::read(O.Tuning).moveInto(Tuning))
      return Err;
  if (Tuning && (Command.Images.empty() || !Command.ArchGroup.empty()))
    askNvcc();

  Arguments Chosen;
  for (const std::string &Source : Command.getCudaInputs()) {
    Verdict V = {O.ChoosesAll,
                 O.ChoosesAll ? "--all was given"
                              : "none of --all, --only and --tuning was given"};
    if (Tuning)
      V = chooseByTime(Source, Command.getVirtualArchs(), *Tuning, O.Tuning);
    else if (!O.Globs.empty())
      if (Error Err = chooseByName(Source, O.Globs).moveInto(V))
        return Err;
    if (O.IsVerbose)
      WithColor::note(errs(), "unroll-nvcc")
          << "'" << Source << "' is for " << (V.IsChosen ? "clang" : "nvcc")
          << ": " << V.Reason << '\n';
    // nvcc has the better word for a file that is missing.
    if (V.IsChosen && sys::fs::is_regular_file(Source))
      Chosen.push_back(Source);
  }
  return Chosen;
}

/// Why no file of this command can go through clang, if so.
std::string Launch::getObstacle() const {
  if (!Command.Untranslatable.empty())
    return "'" + Command.Untranslatable + "' cannot be translated";
  // nvlink rejects clang's code if it launches another file's kernel, and by
  // then it is too late to fall back.
  if (Command.IsRelocatable)
    return "relocatable device code (-rdc, -dc) cannot be translated";
  if (Command.Makes == Product::Linked && !Command.DependencyFlag.empty())
    return "'" + Command.DependencyFlag + "' cannot be translated without -c";
  // It would have nvcc take our objects for source.
  if (Command.Makes == Product::Linked && !Command.Language.empty() &&
      Command.Inputs.size() > 1)
    return "'-x' cannot be translated for several files without -c";
  return InstallationProblem;
}

Error Launch::deliver(StringRef Source, const ClangBuild &Build) const {
  const std::string Object = Command.getObject(Source);
  if (isSameFile(Object, Source))
    return createStringError("-o would overwrite the input '" + Source + "'");
  if (!Command.DependencyFlag.empty()) {
    const std::string Target = Command.DependencyTarget.empty()
                                   ? DependencyRule::escape(Object)
                                   : Command.DependencyTarget;
    DependencyRule Rule(Target + " : " + DependencyRule::escape(Source),
                        Command.WantsPhonyTargets);
    for (const std::string &Path : Build.DependencyFiles) {
      auto Buffer = readFile(Path);
      if (!Buffer)
        return Buffer.takeError();
      Rule.addAllOf((*Buffer)->getBuffer());
    }
    for (const std::string &Path : getOwnFiles(Tools))
      Rule.addFile(Path);
    if (!O.Tuning.empty())
      Rule.addFile(getAbsolutePath("", O.Tuning));
    if (Error Err = writeFile(Command.getDependencyFile(Source),
                              [&](raw_ostream &OS) { OS << Rule.getText(); }))
      return Err;
  }
  auto Buffer = readFile(Build.Object);
  if (!Buffer)
    return Buffer.takeError();
  return writeFile(Object,
                   [&](raw_ostream &OS) { OS << (*Buffer)->getBuffer(); });
}

Arguments Launch::getPluginFlags() const {
  Arguments PluginOptions = Command.getPluginOptions();
  if (!O.Tuning.empty())
    PluginOptions.push_back("-convergent-unroll-tuning=" +
                            getAbsolutePath("", O.Tuning));
  if (O.IsAutomatic)
    PluginOptions.emplace_back("-convergent-unroll-auto");
  Arguments Result = Tools.getPluginFlags(PluginOptions);
  append_range(Result, O.ClangFlags);
  return Result;
}

/// Compiles \p Sources with clang, and leaves the rest of the command to nvcc.
Expected<int> Launch::compile(const Arguments &Sources) {
  std::list<ClangBuild> Builds;
  Arguments Rest = Expanded;
  Arguments Left = Command.getCudaInputs();
  for (const std::string &Source : Sources) {
    ClangBuild &Build =
        Builds.emplace_back(Command, *Nvcc, Tools, getPluginFlags());
    if (!Build.run(Source)) {
      if (O.IsStrict) {
        errs() << Build.Log;
        return Build.LastStep.ExitCode;
      }
      cantFail(fallBack(Source, getFirstError(Build.LastStep.Log)));
      Builds.pop_back();
      continue;
    }
    errs() << Build.Log;
    llvm::erase(Left, Source);
    if (Command.Makes == Product::Linked) {
      std::replace(Rest.begin(), Rest.end(), Source, Build.Object);
      continue;
    }
    if (Error Err = deliver(Source, Build))
      return Err;
    llvm::erase(Rest, Source);
  }

  if (Builds.empty())
    return ToNvcc.run(Flags, Left);
  if (Command.Makes == Product::Linked)
    return ToNvcc.runAndWait(withoutNvccOption(Rest, "x"));
  if (Builds.size() == Command.Inputs.size())
    return 0;
  Builds.clear();
  return ToNvcc.run(Rest, Left);
}

Expected<int> Launch::run() {
  // nvcc has the better word for an options file that is missing.
  if (errorToBool(expandOptionsFiles(Flags, "").moveInto(Expanded)))
    return ToNvcc.run(Flags, {});
  Arguments All =
      splitNvccWords(sys::Process::GetEnv("NVCC_PREPEND_FLAGS").value_or(""));
  append_range(All, Expanded);
  append_range(
      All,
      splitNvccWords(sys::Process::GetEnv("NVCC_APPEND_FLAGS").value_or("")));
  if (Error Err = expandOptionsFiles(Arguments(All), "").moveInto(All))
    return Err;
  Command = NvccCommand::parse(All);

  const Arguments Sources = Command.getCudaInputs();
  // nvcc will refuse one name for several objects.
  const bool Compiles =
      Command.Makes == Product::Linked ||
      (Command.Makes == Product::Objects &&
       (Command.Inputs.size() == 1 || Command.Output.empty()));
  if (Sources.empty() || !Compiles)
    return ToNvcc.run(Flags, Sources);
  Expected<Arguments> Chosen = chooseSources();
  if (!Chosen)
    return Chosen.takeError();
  if (Chosen->empty())
    return ToNvcc.run(Flags, Sources);
  if (sys::path::filename(O.Cache) == "ccache")
    return ToNvcc.runThroughCcache(Flags);

  askNvcc();
  const std::string Obstacle = getObstacle();
  if (Obstacle.empty())
    return compile(*Chosen);
  for (const std::string &Source : *Chosen)
    if (Error Err = fallBack(Source, Obstacle))
      return Err;
  return ToNvcc.run(Flags, Sources);
}

Expected<int> launcher::launch(const Options &O, const Toolchain &Tools,
                               const Arguments &Flags) {
  return Launch(O, Tools, Flags).run();
}
