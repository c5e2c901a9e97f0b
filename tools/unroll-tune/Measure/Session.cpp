//===- Session.cpp - Tunes one program ------------------------------------===//

#include "Session.h"
#include "ConvergentUnroll/Tuning/SymbolNames.h"
#include "Options.h"
#include "Output.h"
#include "Patch.h"
#include "Tuning.h"
#include "common/Process/Shell.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/DynamicLibrary.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::tune;

/// Kernels with less of the GPU's time are measured only if --kernel names
/// them.
static constexpr double LeastShare = 0.001;
/// The lightest kernels, up to this much of that time together, get a short
/// search.
static constexpr double LightShare = 0.05;

Session::Session(const Prepared &Folder, tools::Arguments Command,
                 Workers &Cores)
    : Tools(Folder, Cores),
      App(std::move(Command), Folder.getPath("lib/libunroll-tune-replay.so")) {}

/// The architecture of the first GPU. The driver is loaded by hand, since this
/// program must also start where there is none.
Expected<std::string> tune::findGpu() {
  auto Driver = sys::DynamicLibrary::getPermanentLibrary("libcuda.so.1");
  auto *Start =
      reinterpret_cast<int (*)(unsigned)>(Driver.getAddressOfSymbol("cuInit"));
  auto *GetCapability = reinterpret_cast<int (*)(int *, int *, int)>(
      Driver.getAddressOfSymbol("cuDeviceComputeCapability"));
  int Major = 0;
  int Minor = 0;
  if (!Start || !GetCapability || Start(0) || GetCapability(&Major, &Minor, 0))
    return createStringError(
        "no NVIDIA GPU was found; AMD's are not supported");
  return formatv("sm_{0}{1}", Major, Minor).str();
}

Error Session::checkSetup() {
  for (const std::string &Path :
       {getTuningPath(), options::Patch.getValue(), options::Results.getValue(),
        options::Lock.getValue()}) {
    const StringRef Parent = sys::path::parent_path(Path);
    if (!Path.empty() &&
        (sys::fs::is_directory(Path) ||
         !sys::fs::is_directory(Parent.empty() ? "." : Parent) ||
         !sys::fs::can_write(sys::fs::exists(Path) ? StringRef(Path)
                             : Parent.empty()      ? "."
                                                   : Parent)))
      return createStringError("cannot write '" + Path + "'");
  }
  if (Error Err = readTuning().takeError())
    return Err;
  return findGpu().moveInto(Arch);
}

Error Session::explainIdleRun(const Program::Outcome &Run) const {
  const std::string Status =
      Run.ExitCode ? formatv(", and ended with status {0}", Run.ExitCode).str()
                   : "";
  return createStringError("'" + App.getName() + "' launched no kernel" +
                           Status);
}

void Session::noteValues(const Message &M) {
  HasHiddenLaunches |= M.text("event") == "hidden";
  if (M.text("event") == "values") {
    LaunchValues::Bytes Bytes;
    for (const std::string &Item : M.texts("bytes"))
      Bytes.push_back(fromHex(Item));
    Seen[getPortableName(M.text("symbol"))].Values.add(Bytes);
  }
  for (const Message &Launches : M.list("launches")) {
    SeenLaunches &Of = Seen[getPortableName(Launches.text("symbol"))];
    const uint64_t Count = Launches.number("count");
    Of.All += Count;
    Of.Shown += HasHiddenLaunches && Launches.flag("graph") ? 0 : Count;
  }
}

Error Session::profile() {
  progress() << "running " << App.getName() << " to see where its time goes\n";
  Expected<Program::Outcome> Run =
      App.run(/*TakesProfile=*/true, [&](const Message &M, Channel &Process) {
        if (M.text("event") == "kernel") {
          const std::string Name = getPortableName(M.text("symbol"));
          if (!is_contained(Launched, Name))
            Launched.push_back(Name);
          Profiles[Name].Arch = Arch = M.text("arch");
          Process.send({});
          return true;
        }
        noteValues(M);
        if (M.text("event") == "cooperative")
          Profiles[getPortableName(M.text("symbol"))].IsEverCooperative = true;
        if (M.text("event") == "capture")
          Profiles[getPortableName(M.text("symbol"))].noteCapture(M);
        for (const Message &Launches : M.list("launches")) {
          Profiles[getPortableName(Launches.text("symbol"))].add(Launches);
          GpuMicroseconds += Launches.number("us");
        }
        return true;
      });
  if (!Run)
    return Run.takeError();
  if (Profiles.empty())
    return explainIdleRun(*Run);
  if (GpuMicroseconds == 0)
    return createStringError(
        formatv("'{0}' ended (status {1}) before its kernels' times were "
                "known; --first-launch needs none",
                App.getName(), Run->ExitCode));
  if (Run->ExitCode)
    warning() << App.getName() << " ended with status " << Run->ExitCode
              << '\n';
  return Error::success();
}

bool Session::isWorthwhile(StringRef Symbol) const {
  const auto Found = Profiles.find(getPortableName(Symbol));
  return Found != Profiles.end() &&
         (!options::Kernel.empty() ||
          Found->second.Microseconds >= LeastShare * GpuMicroseconds);
}

bool Session::isLight(const KernelProfile &Profile) const {
  double NoHeavier = 0;
  for (const KernelProfile &Other : make_second_range(Profiles))
    if (Other.Microseconds <= Profile.Microseconds)
      NoHeavier += Other.Microseconds;
  return options::Kernel.empty() && NoHeavier <= LightShare * GpuMicroseconds;
}

/// The contest for the kernel \p Name, or null if that was not prepared.
Contest *Session::enter(const std::string &Name, StringRef CardArch) {
  if (const auto Found = Contests.find(Name); Found != Contests.end())
    return &Found->second;
  const auto Namesakes =
      to_vector(make_second_range(make_range(Kernels.equal_range(Name))));
  if (Namesakes.empty())
    return nullptr;
  // The driver takes the newest code that the card runs.
  const PreparedKernel *K = *max_element(
      Namesakes, [&](const PreparedKernel *A, const PreparedKernel *B) {
        return std::pair(runsOn(A->Arch, CardArch), A->Arch) <
               std::pair(runsOn(B->Arch, CardArch), B->Arch);
      });

  const auto Profile = Profiles.find(Name);
  const bool HasProfile = !options::FirstLaunch;
  if (HasProfile && !isWorthwhile(K->Symbol))
    return nullptr;
  Contest &C = Contests
                   .try_emplace(Name, *K,
                                HasProfile ? Profile->second.chooseSamples()
                                           : std::vector<Sample>(1))
                   .first->second;
  if (HasProfile) {
    C.Share = Profile->second.Microseconds / GpuMicroseconds;
    C.IsLight = isLight(Profile->second);
    C.IsEverCooperative = Profile->second.IsEverCooperative;
    // A value that may have changed out of sight is not assumed.
    const SeenLaunches &Launches = Seen[Name];
    C.Held = HeldFacts::find(*K, Launches.Values);
    if (Launches.Shown < Launches.All)
      C.Held.Exact = C.Held.Lasting;
    C.CoveredPercent =
        100 * Launches.Shown / std::max<uint64_t>(Launches.All, 1);
  }
  if (HasProfile && Profile->second.Arch.empty())
    C.Skipped = "it is launched only from the GPU, or by a conditional node of "
                "a graph";
  else if (C.Samples.empty())
    C.Skipped = "it is launched only while another stream is being captured";
  else if (!runsOn(K->Arch, CardArch))
    C.Skipped = formatv("it was prepared for {0}, and the card is {1}", K->Arch,
                        CardArch);
  else
    for (const PreparedKernel *Other : Namesakes)
      if (Other != K && Other->Arch == K->Arch)
        C.Skipped = formatv("{0} and {1} have different kernels of this name; "
                            "prepare one of the two",
                            K->Files[0], Other->Files[0]);
  return &C;
}

bool Session::answerKernel(const Message &M, Channel &Process) {
  HasLaunched = true;
  json::Array Launches;
  if (const Contest *C =
          enter(getPortableName(M.text("symbol")), M.text("arch")))
    for (const auto [Index, S] : enumerate(C->Samples)) {
      if (C->isOver() || S.IsConfirmed)
        continue;
      json::Object Launch{{"sample", Index}, {"index", S.Index}};
      if (S.Size && !options::FirstLaunch)
        Launch["shape"] = json::Array(*S.Size);
      Launches.push_back(std::move(Launch));
    }
  Process.send({{"launches", std::move(Launches)}});
  return true;
}

bool Session::answerPause(const Message &M, Channel &Process) {
  Contest &C = Contests.at(getPortableName(M.text("symbol")));
  const size_t Index = M.number("sample");
  // Another process of the program may have come first.
  const bool WasOver = C.isOver();
  if (!WasOver) {
    C.Card = M.text("card");
    C.Samples[Index].Size = M.shape();
    C.NeededThreads = std::max(C.NeededThreads, getThreads(M.shape()));
  }
  PausedLaunch Launch(Process, C, C.Samples[Index]);
  const bool HasReplayed =
      Meter->remindDuring("measuring " + getShortName(C.Kernel.Symbol),
                          [&] { return visit(C, Index, Launch, Tools); });
  HasAdvanced |= HasReplayed;
  HasRunOthersTwice |= HasReplayed && M.flag("after_kernels");
  if (!WasOver && C.isMeasured()) {
    progress() << "measured " << getShortName(C.Kernel.Symbol)
               << describeCoverage(C.Samples) << '\n';
    Meter->advance();
    // Saved at once, so that an interrupt loses nothing.
    if (Error Err = save(/*IsFinal=*/false))
      SaveProblem = toString(std::move(Err));
  }
  return Launch.resume() && SaveProblem.empty() &&
         (!options::FirstLaunch || awaitsMore());
}

/// Whether a prepared kernel has yet to be measured, or to be seen at all.
bool Session::awaitsMore() const {
  return any_of(Kernels, [&](const auto &Entry) {
    const auto Found = Contests.find(Entry.first);
    return Found == Contests.end()
               ? options::FirstLaunch && Entry.second->Skipped.empty()
               : !Found->second.isOver();
  });
}

/// A kernel that could not be replayed in a graph may have other launches. Says
/// whether any contest starts again with those.
bool Session::restartWithoutGraphs() {
  bool HasRestarted = false;
  for (auto &[Name, Profile] : Profiles) {
    const auto Found = Contests.find(Name);
    if (Found == Contests.end() || Found->second.Skipped.empty() ||
        !Profile.leaveOutGraphs())
      continue;
    Contests.erase(Found);
    HasRestarted |= !enter(Name, Profile.Arch)->isOver();
  }
  return HasRestarted;
}

Error Session::runUntilMeasured() {
  bool IsCutShort = false;
  const auto NeedsRun = [&] {
    // A run that was stopped has left the program's files half written, and a
    // graph's other kernels may have done what the replay cannot see.
    if (!options::FirstLaunch)
      return IsCutShort || HasRunOthersTwice || awaitsMore();
    return awaitsMore() &&
           (IsCutShort || !HasLaunched ||
            any_of(make_second_range(Contests), std::not_fn(&Contest::isOver)));
  };
  while (NeedsRun()) {
    progress() << "running " << App.getName() << " to replay its kernels\n";
    HasAdvanced = HasRunOthersTwice = false;
    Expected<Program::Outcome> Run =
        App.run(/*TakesProfile=*/false, [&](const Message &M, Channel &From) {
          return M.text("event") == "kernel" ? answerKernel(M, From)
                                             : answerPause(M, From);
        });
    if (!Run)
      return Run.takeError();
    if (!SaveProblem.empty())
      return createStringError(SaveProblem);
    if (!HasLaunched)
      return explainIdleRun(*Run);
    IsCutShort = Run->WasStopped;
    if (Run->ExitCode && !IsCutShort)
      warning() << App.getName() << " ended with status " << Run->ExitCode
                << '\n';
    if (!HasAdvanced)
      for (Contest &C : make_second_range(Contests))
        if (!C.isOver())
          C.Skipped = options::FirstLaunch
                          ? "the program did not launch it again, or only "
                            "while it captured a graph"
                          : "the program did not make the same launches again; "
                            "try --first-launch";
    if (!restartWithoutGraphs() && !HasAdvanced)
      break;
  }
  return Error::success();
}

std::vector<const Contest *> Session::getContests() const {
  std::vector<const Contest *> All;
  for (const Contest &C : make_second_range(Contests))
    All.push_back(&C);
  stable_sort(All, [](const Contest *A, const Contest *B) {
    return A->Share > B->Share;
  });
  return All;
}

Error Session::save(bool IsFinal) {
  const std::vector<const Contest *> All = getContests();
  const std::vector<Decision> Decisions =
      Tools.Folder.IsComparison ? std::vector<Decision>() : decide(All);
  if (IsFinal && Tools.Folder.IsComparison)
    printComparison(outs(), All);
  else if (IsFinal)
    printTable(outs(), Decisions, All);
  outs().flush();
  if (!options::Results.empty())
    if (Error Err = tools::writeFile(options::Results, [&](raw_ostream &OS) {
          printResults(OS, Decisions, All);
        }))
      return Err;
  if (Tools.Folder.IsComparison)
    return Error::success();

  TuningFile Update;
  for (const Decision &D : Decisions)
    if (Error Err = getEntry(D, Tools.Folder,
                             cantFail(Tools.Ptxas.getVersion(D.Of->Kernel)))
                        .moveInto(Update.Kernels.emplace_back()))
      return Err;
  Expected<TuningFile> Tuning = updateTuning(std::move(Update));
  if (!Tuning || !IsFinal)
    return Tuning.takeError();
  outs() << formatv("Wrote {0}; build with unroll-nvcc --tuning={0}, or with "
                    "clang's -mllvm -convergent-unroll-tuning={0}\n",
                    tools::joinShellWords({getTuningPath()}));
  return writePatch(*Tuning);
}

Error Session::measure(CandidateCompiler *Clang) {
  Tools.Clang = Clang;
  for (const PreparedKernel &K : Tools.Folder.Kernels) {
    if (!options::selects(K.Symbol))
      continue;
    if (Error Err = Tools.Ptxas.getVersion(K).takeError())
      return Err;
    Kernels.emplace(getPortableName(K.Symbol), &K);
  }
  if (!options::FirstLaunch)
    for (const auto &[Name, Profile] : Profiles)
      enter(Name, Profile.Arch.empty() ? Arch : Profile.Arch);
  // With nothing to wait for, the program is not run; the reasons are still
  // due.
  if (options::FirstLaunch && !awaitsMore())
    for (const auto &[Name, K] : Kernels)
      enter(Name, K->Arch);
  Meter.emplace("kernels measured", count_if(Kernels, [](const auto &Entry) {
                  return Entry.second->Skipped.empty();
                }));
  // Each kernel's code is made while the program starts, or while the kernels
  // before it are measured.
  for (const std::string &Name : Launched)
    if (Contests.count(Name))
      anticipate(Contests.at(Name), Tools);
  if (Error Err = runUntilMeasured())
    return Err;
  Tools.Cores.abandon();
  if (Contests.empty())
    return createStringError("'" + App.getName() +
                             "' spends its time in none of the kernels that "
                             "were prepared");
  return save(/*IsFinal=*/true);
}
