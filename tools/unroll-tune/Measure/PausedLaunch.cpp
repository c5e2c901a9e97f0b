//===- PausedLaunch.cpp - The tuner's end of a replay ---------------------===//

#include "PausedLaunch.h"
#include "ConvergentUnroll/Tuning/SymbolNames.h"
#include "Options.h"
#include "Shared/FileLock.h"

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::tune;
using Seconds = std::chrono::duration<double>;

/// A candidate hangs if it takes this many times as long as the program's
/// kernel, and some seconds more.
static constexpr double HangFactor = 30;
static constexpr double HangSeconds = 5;

static std::string getCodeName(const Trial &T) {
  return T.Cubin.empty() ? T.Setting.Name : T.Cubin;
}

std::optional<Message> PausedLaunch::ask(Message Command, Trial *Suspect) {
  const bool IsOwn = Suspect == &C.Own;
  double Patience = options::Timeout;
  if (Suspect && !IsOwn && OwnSeconds > 0)
    Patience = std::min(Patience, HangSeconds + HangFactor * OwnSeconds);

  const FileLock Turn(options::Lock);
  const auto Start = std::chrono::steady_clock::now();
  Process.send(std::move(Command));
  std::optional<Message> Answer = Process.receive(Seconds(Patience));
  const double Taken =
      Seconds(std::chrono::steady_clock::now() - Start).count();
  S.SecondsSpent += Taken;
  if (IsOwn)
    OwnSeconds = std::max(OwnSeconds, Taken);
  if (Answer && !Answer->get("error"))
    return Answer;

  IsLost = !Answer || Answer->flag("fatal");
  const bool Hangs = !Answer && !Process.isClosed();
  const std::string Why = Answer  ? Answer->text("error")
                          : Hangs ? "it did not finish in time"
                                  : "the program ended";
  if (!Suspect || IsOwn) {
    if (C.Skipped.empty())
      C.Skipped = IsLost ? "it cannot be replayed: " + Why : Why;
    return std::nullopt;
  }
  Suspect->Result = Verdict::Untried;
  Suspect->judge(Hangs    ? Verdict::Hung
                 : IsLost ? Verdict::Trapped
                          : Verdict::Dropped,
                 Why);
  if (IsLost)
    warning() << getShortName(C.Kernel.Symbol) << " with "
              << C.describe(Suspect->Setting) << ' ' << getName(Suspect->Result)
              << " (" << Why << "); the program will run again without it\n";
  return std::nullopt;
}

void PausedLaunch::begin(const std::string &HelpersPath) {
  const PreparedKernel &K = C.Kernel;
  const std::optional<Message> Answer =
      ask({{"command", "begin"},
           {"symbol", K.Symbol},
           {"variables", K.Variables},
           {"padded_parameters", K.PaddedParameters},
           {"cooperative", C.IsEverCooperative},
           {"loads_pointers", K.LoadsPointers},
           {"prints", K.Prints},
           {"atomic_bytes", K.AtomicBytes},
           {"warm", options::Cache == CacheState::Warm},
           {"helpers", HelpersPath}});
  if (Answer)
    C.NeededThreads =
        std::max<int64_t>(C.NeededThreads, Answer->number("most_threads"));
}

void PausedLaunch::load(const std::vector<Trial *> &Trials) {
  json::Array Cubins;
  for (const Trial *T : Trials)
    if (T != &C.Own && T->canRun() && Loaded.insert(T).second)
      Cubins.push_back(
          json::Object{{"name", getCodeName(*T)}, {"path", T->Cubin}});
  // The first load also saves the program's memory.
  if (isUsable() && (Loaded.insert(&C.Own).second || !Cubins.empty()))
    if (const auto Problems =
            ask({{"command", "load"}, {"cubins", std::move(Cubins)}}))
      for (Trial *T : Trials)
        if (Problems->get(getCodeName(*T)))
          T->judge(Verdict::Dropped, Problems->text(getCodeName(*T)));
}

std::optional<PausedLaunch::Run> PausedLaunch::run(Trial &T,
                                                   const Trial *Standard) {
  if (!isUsable() || !T.canRun())
    return std::nullopt;
  const std::optional<Message> Answer =
      ask({{"command", "run"},
           {"name", getCodeName(T)},
           {"against", Standard ? getCodeName(*Standard) : ""}},
          &T);
  if (!Answer)
    return std::nullopt;
  return Run{Answer->number("us"), !Standard               ? Verdict::Untried
                                   : Answer->flag("same")  ? Verdict::Same
                                   : Answer->flag("close") ? Verdict::Rounds
                                                           : Verdict::Differs};
}

bool PausedLaunch::resume() { return !IsLost && ask({{"command", "resume"}}); }
