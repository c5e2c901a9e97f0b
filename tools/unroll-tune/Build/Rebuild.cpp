//===- Rebuild.cpp - Brings tuned kernels into a build --------------------===//
//
// The chosen files are compiled by their recorded commands. Each new object
// gets the old one's time, since ninja compiles again what has changed behind
// its back. What was linked from them is removed, and the build makes it anew.
//
// setuptools, scripts and `make -B` would compile the files again, without the
// tuning file. For those, and where one command both compiles and links, the
// recorded links are repeated as well.
//
//===----------------------------------------------------------------------===//

#include "Rebuild.h"
#include "Measure/Options.h"
#include "Measure/Progress.h"
#include "Measure/Tuning.h"
#include "common/Process/Cleanup.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::tune;
using tools::Arguments;

namespace {
class Rebuild {
public:
  Rebuild(const Recording &Build, ArrayRef<const Step *> Chosen,
          const tools::Toolchain &Tools, Backup &Originals);
  Error compile();
  Error link();
  Error deliver(const std::set<std::string> &Written);

private:
  tools::ProcessResult runTuned(const Step &S, StringRef Folder) const;
  Error check(const Step &S, const tools::ProcessResult &Result);
  Error install(const Step &S);
  Error installObjects();
  Expected<bool> linkByBuild();
  Error repeat(const Step &S);

  const Recording &Build;
  ArrayRef<const Step *> Chosen;
  const tools::Toolchain &Tools;
  Backup &Originals;
  /// The chosen steps that do not link.
  std::vector<const Step *> Compiles;
  /// The other chosen steps, and those that use what any of them makes, however
  /// indirectly.
  std::vector<const Step *> Links;
  tools::Scratch Files;
  /// Where each chosen step has left its new outputs.
  std::map<const Step *, std::string> Folders;
  bool HasTunedCode = false;
  /// The outputs that a repeated step has begun anew.
  std::set<std::string> Repeated;
  /// When the build began to link, if it did that itself.
  std::optional<sys::TimePoint<>> LinkTime;
};
} // namespace

static std::string getShortPath(StringRef Path) {
  return tools::resolvePath("", Path);
}

Arguments tune::getTuningWords(const Step &S, const tools::Toolchain &Tools) {
  const std::string Tuning = tools::getAbsolutePath("", getTuningPath());
  if (S.Runs == Step::Tool::Nvcc)
    return {Tools.Home + "/bin/unroll-nvcc", "--tuning=" + Tuning};
  Arguments Flags = {"-mllvm", "-convergent-unroll-tuning=" + Tuning};
  if (none_of(S.Words, [](StringRef Word) {
        return Word.contains("ConvergentUnroll.so") ||
               (Word.contains("convergent-unroll") && Word.ends_with(".cfg"));
      }))
    Flags.insert(Flags.begin(), "--config=" + Tools.Config);
  return Flags;
}

static bool isRunByPython(const Step &S) {
  const StringRef Name = sys::path::filename(S.Parent);
  return Name.starts_with("python") || Name.starts_with("pip");
}

Rebuild::Rebuild(const Recording &Build, ArrayRef<const Step *> Chosen,
                 const tools::Toolchain &Tools, Backup &Originals)
    : Build(Build), Chosen(Chosen), Tools(Tools), Originals(Originals) {
  Arguments Changed;
  for (const Step &S : Build.Steps) {
    const bool IsChosen = is_contained(Chosen, &S);
    const bool IsLink = S.Links && any_of(Changed, [&](StringRef Path) {
                          return S.HasLostInputs || S.reads(Path);
                        });
    if (!IsLink && !IsChosen)
      continue;
    (S.Links ? Links : Compiles).push_back(&S);
    append_range(Changed, S.Outputs);
  }
  // An archive may be filled by several commands, and is made anew by them all.
  for (const Step &S : Build.Steps)
    if (S.Runs == Step::Tool::Archiver && !is_contained(Links, &S) &&
        is_contained(Changed, S.Outputs[0]))
      Links.push_back(&S);
  llvm::sort(Links);
}

/// Runs \p S with the tuning file, and has it write into \p Folder.
tools::ProcessResult Rebuild::runTuned(const Step &S, StringRef Folder) const {
  Arguments Words = getTuningWords(S, Tools);
  if (S.Runs == Step::Tool::Nvcc)
    append_range(Words, Arguments{"--verbose", S.Executable});
  else
    Words.insert(Words.begin(), S.Executable);
  append_range(Words, S.redirect(Folder));
  return tools::runProcess(S.inEnvironment(Words), std::nullopt, S.Directory);
}

Error Rebuild::check(const Step &S, const tools::ProcessResult &Result) {
  errs() << Result.Log;
  HasTunedCode |= S.Runs == Step::Tool::Clang ||
                  StringRef(Result.Log).contains("swapped '");
  if (Result.Succeeded)
    return Error::success();
  return createStringError("'" + getShortPath(S.Sources[0]) +
                           "' does not compile with the tuning file");
}

Error Rebuild::install(const Step &S) {
  for (const std::string &Path : S.Outputs) {
    if (Error Err = Originals.borrowDirectory(sys::path::parent_path(Path)))
      return Err;
    if (Error Err = Originals.replace(
            Path, (Folders.at(&S) + "/" + sys::path::filename(Path)).str(),
            /*KeepsTime=*/!S.Links))
      return Err;
  }
  return Error::success();
}

Error Rebuild::installObjects() {
  for (const Step *S : Compiles)
    if (Error Err = install(*S))
      return Err;
  return Error::success();
}

Error Rebuild::compile() {
  for (const Step *S : Chosen) {
    if (S->Runs == Step::Tool::Clang && S->Outputs.size() > 1)
      return createStringError("one clang command makes several objects, which "
                               "--build cannot repeat");
    if (Error Err = Originals.borrowDirectory(S->Directory))
      return Err;
    Folders[S] = Files.createDirectory();
  }
  progress() << "files to rebuild: " << Chosen.size() << '\n';
  std::vector<tools::ProcessResult> Results(Compiles.size());
  Progress Meter("files rebuilt", Compiles.size());
  Workers().forEach(Compiles.size(), [&](size_t I) {
    Results[I] = runTuned(*Compiles[I], Folders.at(Compiles[I]));
    Meter.advance();
  });
  for (const auto [S, Result] : zip(Compiles, Results))
    if (Error Err = check(*S, Result))
      return Err;
  return installObjects();
}

/// Says whether the build linked the new objects, and left them as they were.
Expected<bool> Rebuild::linkByBuild() {
  // The build may begin by cleaning, and then fail or be interrupted.
  for (const Step &S : Build.Steps) {
    Arguments Paths = S.Outputs;
    // Some objects may be older than the build that was watched.
    copy_if(S.Mentions, std::back_inserter(Paths), [](StringRef Path) {
      return sys::path::is_absolute(Path) && sys::fs::is_regular_file(Path) &&
             is_contained({".o", ".a"}, sys::path::extension(Path));
    });
    for (const std::string &Path : Paths)
      if (Error Err = Originals.save(Path))
        return Err;
  }
  for (const Step *S : Links)
    for (const std::string &Path : S->Outputs)
      tools::Cleanup().removeNow(Path);

  progress() << "running the build again, to link\n";
  Expected<Recording> Second = Recording::watch(Build.Command);
  if (!Second)
    return Second.takeError();
  const auto IsKept = [&](const std::string &Path) {
    return sys::fs::exists(Path) &&
           !tools::hasChangedSince(Path, Second->Start);
  };
  const auto IsRemade = [&](const std::string &Path) {
    return any_of(Second->Steps,
                  [&](const Step &S) { return is_contained(S.Outputs, Path); });
  };
  if (!all_of(Chosen,
              [&](const Step *S) { return all_of(S->Outputs, IsKept); }))
    progress() << "the build compiled the tuned files again, without the "
                  "tuning file\n";
  else if (!all_of(Links,
                   [&](const Step *S) { return all_of(S->Outputs, IsRemade); }))
    progress() << "the build did not link the tuned files\n";
  else
    LinkTime = Second->Start;
  return LinkTime.has_value();
}

/// Runs \p S as the build did, after the steps whose outputs it needs and the
/// build has removed, as pip does with its temporary folders.
Error Rebuild::repeat(const Step &S) {
  for (const Step &Earlier : ArrayRef(Build.Steps.data(), &S))
    if (any_of(Earlier.Outputs, [&](StringRef Path) {
          return S.reads(Path) && !sys::fs::exists(Path);
        }))
      if (Error Err = repeat(Earlier))
        return Err;
  if (is_contained(Chosen, &S)) {
    if (Error Err = check(S, runTuned(S, Folders.at(&S))))
      return Err;
    return install(S);
  }
  if (Error Err = Originals.borrowDirectory(S.Directory))
    return Err;
  for (const std::string &Path : S.Outputs) {
    if (Error Err = Originals.borrowDirectory(sys::path::parent_path(Path)))
      return Err;
    if (Error Err = Originals.save(Path))
      return Err;
    // `ar q` would add to the old members.
    if (Repeated.insert(Path).second)
      tools::Cleanup().removeNow(Path);
  }
  Arguments Words = S.Words;
  Words[0] = S.Executable;
  const tools::ProcessResult Result =
      tools::runProcess(S.inEnvironment(Words), std::nullopt, S.Directory);
  if (Result.Succeeded)
    return Error::success();
  return createStringError("the command that makes '" +
                           getShortPath(S.Outputs[0]) +
                           "' fails when it is repeated:\n" + Result.Log);
}

Error Rebuild::link() {
  if (Links.empty())
    return Error::success();
  if (none_of(Links, [&](const Step *S) {
        return isRunByPython(*S) || is_contained(Chosen, S);
      })) {
    Expected<bool> HasLinked = linkByBuild();
    if (!HasLinked || *HasLinked)
      return HasLinked.takeError();
    Originals.restore();
    if (Error Err = installObjects())
      return Err;
  }
  progress() << "linking by the recorded commands\n";
  for (const Step *S : Links)
    if (Error Err = repeat(*S))
      return Err;
  return Error::success();
}

/// Makes sure that the program gets what was linked. \p Written are the files
/// that it loads and the build wrote. Python installs a library by copying it,
/// which Bear does not see, so a file that no step made is taken for a copy of
/// the one that has its name.
Error Rebuild::deliver(const std::set<std::string> &Written) {
  if (!HasTunedCode)
    return createStringError("unroll-nvcc swapped no kernel");
  bool IsDelivered = false;
  for (const std::string &Path : Written) {
    std::vector<std::pair<const Step *, std::string>> Namesakes;
    for (const Step &S : Build.Steps)
      for (const std::string &Output : S.Outputs)
        if (sys::path::filename(Output) == sys::path::filename(Path))
          Namesakes.emplace_back(&S, Output);
    const auto IsItself = [&](const auto &Namesake) {
      return tools::isSameFile(Namesake.second, Path);
    };
    if (any_of(Namesakes, IsItself))
      erase_if(Namesakes, std::not_fn(IsItself));
    // The build may have made a copy under another name itself.
    IsDelivered |= Namesakes.empty() && LinkTime &&
                   tools::hasChangedSince(Path, *LinkTime);
    if (Namesakes.empty())
      continue;
    const std::string &Output = Namesakes.back().second;
    const Step *Maker = Namesakes.back().first;
    if (any_of(Namesakes, [&](const auto &N) { return N.second != Output; }) ||
        (!is_contained(Links, Maker) && !is_contained(Chosen, Maker)))
      continue;
    IsDelivered = true;
    if (tools::isSameFile(Output, Path) ||
        (LinkTime && tools::hasChangedSince(Path, *LinkTime)))
      continue;
    progress() << "updating the copy '" << getShortPath(Path) << "'\n";
    if (Error Err = Originals.replace(Path, Output, /*KeepsTime=*/false))
      return Err;
  }
  return IsDelivered
             ? Error::success()
             : createStringError("the program loads no file that was rebuilt");
}

Error tune::rebuild(const Recording &Build, ArrayRef<const Step *> Chosen,
                    const std::set<std::string> &Loaded,
                    const tools::Toolchain &Tools, Backup &Originals) {
  // Which files the build wrote can be told only before they are touched.
  std::set<std::string> Written;
  for (const std::string &Path : Loaded)
    if (tools::hasChangedSince(Path, Build.Start)) {
      if (Error Err = Originals.save(Path))
        return Err;
      Written.insert(Path);
    }
  Rebuild Work(Build, Chosen, Tools, Originals);
  if (Error Err = Work.compile())
    return Err;
  if (Error Err = Work.link())
    return Err;
  return Work.deliver(Written);
}
