//===- Launch.cpp - Carries out one nvcc command --------------------------===//
//
// nvcc runs first, as it was asked to, and keeps its intermediate files. Its
// diagnostics, its status and its outputs are then those of a plain build. If
// kernels are swapped in those files, the steps that come after them run again.
//
//===----------------------------------------------------------------------===//

#include "Launch.h"
#include "Handover.h"
#include "Swap/LaterSteps.h"
#include "Swap/Swap.h"
#include "common/Nvcc/HostCompiler.h"
#include "common/Nvcc/Installation.h"
#include "common/Nvcc/NvccOptions.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/GlobPattern.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::launcher;
using namespace convergent_unroll::tools;

using Product = NvccCommand::Product;

static constexpr StringLiteral ToolName = "unroll-nvcc";

namespace {
class Launch {
public:
  Launch(const Options &O, const Toolchain &Tools, const Arguments &Flags)
      : O(O), Tools(Tools), Flags(Flags) {}
  Expected<int> run();

private:
  Expected<Arguments> chooseSources() const;
  Expected<KernelCompiler> getCompiler(const DeviceCode &Code) const;
  Expected<int> compile(const Arguments &Sources);
  Error swapKernels(const Arguments &KeepingFlags, const Arguments &Sources);
  void report(StringRef Source, const Outcome &Result);
  void complain(const Twine &Message, bool IsWarning = false);
  void removeOutputs() const;

  const Options &O;
  const Toolchain &Tools;
  const Arguments &Flags;
  /// Flags, with the contents of options files.
  Arguments Expanded;
  NvccCommand Command;
  const Handover ToNvcc{O, Tools, Command};
  std::optional<TuningFile> Tuning;
  /// Whether nvcc's outputs may have been overwritten.
  bool HasRepeatedSteps = false;
  bool HasComplained = false;
};
} // namespace

/// The first of \p Globs that matches \p File, or its last components.
static Expected<StringRef> findMatch(StringRef File,
                                     ArrayRef<std::string> Globs) {
  const std::string Path = getAbsolutePath("", File);
  for (const std::string &Glob : Globs) {
    Expected<GlobPattern> Pattern = GlobPattern::create(Glob);
    if (!Pattern)
      return createStringError("--only=" + Glob + ": " +
                               toString(Pattern.takeError()));
    bool Matches = Pattern->match(File);
    for (StringRef Tail = Path; !Tail.empty(); Tail = Tail.split('/').second)
      Matches |= Pattern->match(Tail);
    if (Matches)
      return Glob;
  }
  return "";
}

/// With a tuning file, any CUDA file may turn out to hold a tuned kernel.
Expected<Arguments> Launch::chooseSources() const {
  Arguments Chosen;
  for (const std::string &Source : Command.getCudaInputs()) {
    Expected<StringRef> Match = findMatch(Source, O.Globs);
    if (!Match)
      return Match.takeError();
    if (O.ChoosesAll || !O.Tuning.empty() || !Match->empty())
      Chosen.push_back(Source);
    else if (O.IsVerbose)
      WithColor::note(errs(), ToolName)
          << "'" << Source << "' is left to nvcc: "
          << (O.Globs.empty() ? "none of --all, --only and --tuning was given"
                              : "it matches no --only")
          << '\n';
  }
  return Chosen;
}

Expected<KernelCompiler> Launch::getCompiler(const DeviceCode &Code) const {
  if (!Command.Untranslatable.empty())
    return createStringError("'" + Command.Untranslatable +
                             "' cannot be translated");
  if (findDialectPlugin().empty())
    return createStringError("this launcher was built without clang's headers");
  if (Error Err =
          askHostCompiler(Command.HostCompiler, Command.HostFlags).takeError())
    return Err;
  Arguments ClangFlags = translateNvccCommand(O.Nvcc, Command);
  // A tuned kernel is compiled as it was measured.
  if (O.IsAutomatic && !Tuning)
    append_range(ClangFlags, Arguments{"-mllvm", "-convergent-unroll-auto"});
  append_range(ClangFlags, O.ClangFlags);
  Job J = createJobs(Code.Source, "", ClangFlags).front();
  J.Arch = Code.Arch;
  J.Flags.push_back("-fdebug-compilation-dir=" + getAbsolutePath("", ""));
  // A job leaves out requests for remarks, which the user is to see here.
  copy_if(O.ClangFlags, std::back_inserter(J.Flags),
          [](StringRef Flag) { return Flag.starts_with("-R"); });
  return KernelCompiler(Tools, std::move(J));
}

void Launch::complain(const Twine &Message, bool IsWarning) {
  HasComplained = true;
  (O.IsStrict  ? WithColor::error(errs(), ToolName)
   : IsWarning ? WithColor::warning(errs(), ToolName)
               : WithColor::note(errs(), ToolName))
      << Message << '\n';
}

/// One line for all the kernels that need tuning again, and one for the others
/// that stay nvcc's.
void Launch::report(StringRef Source, const Outcome &Result) {
  if (O.IsVerbose && Result.Kernels.empty())
    WithColor::note(errs(), ToolName)
        << "'" << Source << "' has no kernel to swap\n";
  if (O.IsVerbose)
    for (const Outcome::Kernel &K : Result.Kernels)
      WithColor::note(errs(), ToolName) << formatv(
          "{0} '{1}' of '{2}' for {3}{4}{5}\n",
          K.Refusal.empty() ? "swapped" : "kept", getShortName(K.Symbol),
          Source, K.Arch, K.Refusal.empty() ? "" : ": ", K.Refusal);

  for (const bool IsOutdated : {true, false}) {
    const Outcome::Kernel *First = nullptr;
    StringSet<> Symbols;
    for (const Outcome::Kernel &K : Result.Kernels)
      if (!K.Refusal.empty() && K.IsOutdated == IsOutdated) {
        First = First ? First : &K;
        Symbols.insert(K.Symbol);
      }
    if (First)
      complain(formatv("keeping nvcc's code for '{0}'{1} in '{2}': {3}{4}",
                       getShortName(First->Symbol),
                       Symbols.size() > 1
                           ? formatv(" and {0} more", Symbols.size() - 1).str()
                           : "",
                       Source, First->Refusal,
                       IsOutdated ? " (run unroll-tune again)" : ""),
               IsOutdated);
  }
}

/// nvcc has run with \p KeepingFlags, and has left its intermediate files.
Error Launch::swapKernels(const Arguments &KeepingFlags,
                          const Arguments &Sources) {
  Expected<NvccSteps> Steps = NvccSteps::list(O.Nvcc, KeepingFlags);
  if (!Steps)
    return Steps.takeError();
  const std::vector<DeviceCode> All = findDeviceCode(*Steps);
  std::vector<Outcome> Results(Sources.size());
  bool HasSwapped = false;
  for (auto [Source, Result] : zip(Sources, Results)) {
    const auto OfSource =
        make_filter_range(All, [&, &Source = Source](const DeviceCode &Code) {
          return isSameFile(Code.Source, Source);
        });
    if (OfSource.empty())
      return createStringError("nvcc makes no PTX of it");
    for (const DeviceCode &Code : OfSource) {
      Expected<PtxModule> Nvcc = PtxModule::read(Code.Path);
      if (!Nvcc)
        return Nvcc.takeError();
      HasSwapped |=
          Swap(Code, *Nvcc, Tuning ? &*Tuning : nullptr, Result).run([&] {
            return getCompiler(Code);
          });
    }
  }
  HasRepeatedSteps = HasSwapped;
  if (HasSwapped)
    if (Error Err = repeatLaterSteps(*Steps))
      return Err;
  for (const auto [Source, Result] : zip(Sources, Results))
    report(Source, Result);
  return Error::success();
}

/// So that the next build does not take a failed command's outputs for fresh.
void Launch::removeOutputs() const {
  Arguments Paths;
  if (Command.Makes == Product::Linked)
    Paths.push_back(Command.Output.empty() ? "a.out" : Command.Output);
  else
    for (const std::string &Input : Command.Inputs)
      Paths.push_back(Command.getObject(Input));
  for (const std::string &Path : Paths)
    if (sys::fs::is_regular_file(Path))
      consumeError(errorCodeToError(sys::fs::remove(Path)));
}

/// nvcc names the files that it keeps after their sources.
static bool hasNamesakes(const Arguments &Inputs) {
  StringSet<> Stems;
  return any_of(Inputs, [&](StringRef Input) {
    return !is_contained({".o", ".a", ".so"}, sys::path::extension(Input)) &&
           !Stems.insert(sys::path::stem(Input)).second;
  });
}

Expected<int> Launch::compile(const Arguments &Sources) {
  if (!O.Tuning.empty())
    if (Error Err = TuningFile::read(O.Tuning).moveInto(Tuning))
      return Err;
  // A ccache that poses as nvcc would leave no intermediate files.
  setenv("CCACHE_DISABLE", "1", /*replace=*/1);
  Scratch Files;
  const bool CanKeep = !hasNamesakes(Command.Inputs);
  Arguments KeepingFlags = Flags;
  if (CanKeep && !Command.KeepsIntermediates) {
    if (const Arguments Others = withoutNvccOption(Expanded, "keep-dir");
        Others != Expanded)
      KeepingFlags = Others;
    KeepingFlags.insert(KeepingFlags.begin(),
                        {"--keep", "--keep-dir", Files.createDirectory()});
  }
  Expected<int> Status = ToNvcc.compile(KeepingFlags, Sources);
  if (!Status || *Status)
    return Status;

  if (Error Err = CanKeep
                      ? swapKernels(KeepingFlags, Sources)
                      : createStringError("two inputs have the same name")) {
    complain("keeping nvcc's code for '" + Sources.front() +
             "': " + toString(std::move(Err)));
    if (HasRepeatedSteps && !O.IsStrict)
      return ToNvcc.compile(Flags, Sources);
  }
  if (!HasComplained || !O.IsStrict)
    return 0;
  removeOutputs();
  return 1;
}

Expected<int> Launch::run() {
  // nvcc has the better word for an options file that is missing.
  Arguments All, OptionsFiles;
  if (errorToBool(expandOptionsFiles(Flags, "").moveInto(Expanded)) ||
      errorToBool(
          expandOptionsFiles(addFlagsOfEnvironment(Flags), "", &OptionsFiles)
              .moveInto(All)))
    return ToNvcc.becomeNvcc(Flags);
  Command = NvccCommand::parse(All);
  if (Command.getCudaInputs().empty())
    return ToNvcc.becomeNvcc(Flags);

  // ccache sets this for the compilers that it runs.
  if (Command.Makes == Product::Preprocessed &&
      sys::Process::GetEnv("CCACHE_DISABLE"))
    return ToNvcc.preprocessForCcache(Expanded, OptionsFiles);
  if (Command.Makes == Product::Objects &&
      sys::path::filename(O.Cache) == "ccache")
    return ToNvcc.becomeCcache(Flags);

  Expected<Arguments> Chosen = chooseSources();
  if (!Chosen)
    return Chosen.takeError();
  if (!Chosen->empty() && Command.Makes == Product::Dependencies &&
      Command.Inputs.size() == 1)
    return ToNvcc.listDependencies(Flags);
  if (Chosen->empty() ||
      (Command.Makes != Product::Linked && Command.Makes != Product::Objects))
    return ToNvcc.becomeNvcc(Flags);
  return compile(*Chosen);
}

Expected<int> launcher::launch(const Options &O, const Toolchain &Tools,
                               const Arguments &Flags) {
  return Launch(O, Tools, Flags).run();
}
