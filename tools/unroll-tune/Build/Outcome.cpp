//===- Outcome.cpp - Tries the tuning file in the build -------------------===//

#include "Outcome.h"
#include "Advice.h"
#include "Measure/Options.h"
#include "Measure/Output.h"
#include "Measure/Tuning.h"
#include "Rebuild.h"
#include "Timing.h"
#include "llvm/Support/FormatVariadic.h"
#include <cmath>

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::tune;

/// Two runs of one program can differ by this factor.
static constexpr double Noise = 1.03;

static bool areAlike(const Timing::Total &A, const Timing::Total &B) {
  return A.Launches > 0 &&
         std::abs(A.Launches - B.Launches) <= A.Launches / 100;
}

/// Prints the times, and says whether they show a gain.
static Expected<bool> compare(const Timing &Before, const Timing &After) {
  if (After.ExitCode != Before.ExitCode)
    return createStringError(
        formatv("the rebuilt program ended with status {0}, and not {1}",
                After.ExitCode, Before.ExitCode));
  if (!areAlike(Before.All, After.All) || !areAlike(Before.Tuned, After.Tuned))
    return createStringError(
        formatv("the two runs cannot be compared: they made {0:f0} and {1:f0} "
                "launches, {2:f0} and {3:f0} of them of tuned kernels",
                Before.All.Launches, After.All.Launches, Before.Tuned.Launches,
                After.Tuned.Launches));
  const bool HasGained =
      After.Tuned.Microseconds * Noise <= Before.Tuned.Microseconds &&
      After.All.Microseconds <= Before.All.Microseconds * Noise;
  const auto Print = [&](StringRef Label, Timing::Total Timing::*Part) {
    const double Old = (Before.*Part).Microseconds;
    const double New = (After.*Part).Microseconds;
    outs() << formatv("{0}: {1} before, {2} after", Label, formatTime(Old),
                      formatTime(New));
    if (HasGained)
      outs() << formatv(" ({0:f2}x)", Old / New);
    outs() << '\n';
  };
  Print("GPU time of the tuned kernels", &Timing::Tuned);
  Print("GPU time of the program", &Timing::All);
  return HasGained;
}

static Expected<bool> rebuildAndTime(const Recording &Build,
                                     ArrayRef<const Step *> Chosen,
                                     const std::set<std::string> &Kernels,
                                     Program &App,
                                     const tools::Toolchain &Tools) {
  // The profile's run found the card idle, and would flatter the rebuilt one.
  progress() << "running " << App.getName() << " to time it as it is\n";
  Expected<Timing> Before = Timing::take(App, Kernels);
  if (!Before)
    return Before.takeError();
  Backup Originals;
  if (Error Err = rebuild(Build, Chosen, Before->Loaded, Tools, Originals))
    return Err;
  progress() << "running " << App.getName() << " to time it rebuilt\n";
  Expected<Timing> After = Timing::take(App, Kernels);
  if (!After)
    return After.takeError();
  Expected<bool> HasGained = compare(*Before, *After);
  if (HasGained && *HasGained)
    Originals.keepChanges();
  return HasGained;
}

Error tune::tryTuning(const Recording &Build, const Prepared &Folder,
                      Program &App, const tools::Toolchain &Tools) {
  outs().flush();
  Expected<TuningFile> Tuning = readTuning();
  if (!Tuning)
    return Tuning.takeError();
  std::set<std::string> Kernels;
  tools::Arguments Files;
  for (const PreparedKernel &K : Folder.Kernels)
    if (any_of(Tuning->Kernels, [&](const TunedKernel &Entry) {
          return !Entry.Code.empty() && Entry.Fingerprint == K.Fingerprint &&
                 isSameArch(Entry.Arch, K.Arch);
        })) {
      Kernels.insert(getPortableName(K.Symbol));
      append_range(Files, K.Files);
    }
  std::vector<const Step *> Chosen;
  for (const Step &S : Build.Steps)
    if (any_of(S.Sources, [&](StringRef Source) {
          return any_of(Files, [&](StringRef File) {
            return tools::isSameFile(File, Source);
          });
        }))
      Chosen.push_back(&S);
  if (Chosen.empty()) {
    outs() << "Nothing to gain: no candidate beat the program's own kernels. "
              "The build is as it was.\n";
    return Error::success();
  }

  Expected<bool> HasGained = rebuildAndTime(Build, Chosen, Kernels, App, Tools);
  if (!HasGained)
    return createStringError(
        StringRef(toString(HasGained.takeError())).rtrim() +
        "\nNo gain was measured, and the build is as it "
        "was.");
  if (*HasGained)
    printAdvice(outs(), Build, *Chosen.front(), Tools);
  else
    outs() << "Nothing to gain: the rebuilt program was not faster. The build "
              "is as it was.\n";
  return Error::success();
}
