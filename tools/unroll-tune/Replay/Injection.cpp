//===- Injection.cpp - The tuner's agent in the measured program ----------===//
//
// The driver loads this library, which CUDA_INJECTION64_PATH names, and CUPTI
// then reports each of the program's calls. At a launch that the tuner wants,
// all threads are held and the tuner gives commands: `begin`, then any number
// of `load` and `run`, then `resume`. The launch itself then goes ahead.
// The launch of a graph counts as a launch of each of its kernels.
//
//===----------------------------------------------------------------------===//

#include "Profile.h"
#include "Replay.h"
#include "Shared/FileLock.h"
#include "Shared/LaunchValues.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/SaveAndRestore.h"
#include <set>
#include <shared_mutex>

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::tune;

namespace {
struct KernelLaunches {
  /// The launches that the tuner wants, each a shape and an index among the
  /// launches of that shape. Without a shape, the first launch is meant.
  std::vector<Message> Wanted;
  std::map<Shape, int64_t> Seen;
  /// The shapes whose latest launch was made while another stream was captured.
  std::set<Shape> BesideCapture;
  bool IsCooperative = false;
  LaunchValues Values;
};

struct Agent {
  explicit Agent(int Socket) : Tuner(Socket) {}

  const pid_t Process = getpid();
  const bool IsProfiling = StringRef(std::getenv(ProfileVariable)) == "1";
  const std::string LockPath = StringRef(std::getenv(LockVariable)).str();
  ProgramState Program;
  Graphs Executables;
  /// Each thread shares this while it is in the driver; a replay owns it.
  std::shared_timed_mutex DriverCalls;

  /// Guards the rest.
  std::mutex Mutex;
  Channel Tuner;
  StringMap<KernelLaunches> Kernels;
  bool HasHiddenLaunches = false;
};

/// Discards standard output, to which a replayed kernel would print again.
class Silence {
public:
  Silence() {
    std::fflush(stdout);
    const int Null = open("/dev/null", O_WRONLY | O_CLOEXEC);
    dup2(Null, STDOUT_FILENO);
    close(Null);
  }
  ~Silence() {
    std::fflush(stdout);
    dup2(Saved, STDOUT_FILENO);
    close(Saved);
  }

private:
  int Saved = dup(STDOUT_FILENO);
};
} // namespace

/// Never destroyed, since the program calls the driver while it exits.
static Agent *Self;
/// Set while this thread makes calls of its own, which are not the program's.
static thread_local bool IsInside;
/// How many of the program's calls this thread is in.
static thread_local unsigned Depth;
static thread_local FileLock *Turn;

static void send(Message M) {
  // A forked child shares the socket and the exit handlers, but not CUDA.
  if (getpid() != Self->Process)
    return;
  const std::scoped_lock Lock(Self->Mutex);
  Self->Tuner.send(std::move(M));
}

/// The start of a message about a launch on the current device.
static Message describe(StringRef Event, StringRef Symbol) {
  CUdevice Device = 0;
  char Card[256] = "";
  int Major = 0;
  int Minor = 0;
  cuCtxGetDevice(&Device);
  cuDeviceGetName(Card, sizeof Card, Device);
  cuDeviceGetAttribute(&Major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR,
                       Device);
  cuDeviceGetAttribute(&Minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR,
                       Device);
  return {{"event", Event},
          {"symbol", Symbol},
          {"card", std::string(Card)},
          {"arch", formatv("sm_{0}{1}", Major, Minor).str()}};
}

/// Serves the tuner's commands up to `resume`. \p IsAlone says that no other
/// thread is in the driver.
static void obey(const Launch &L, ArrayRef<GraphStep> Before, bool IsAlone) {
  std::optional<Silence> Quiet;
  std::optional<Replay> R(std::in_place, L, Before, Self->Program);
  const auto Carry = [&](const Message &Command) -> Expected<Message> {
    const std::string Name = Command.text("command");
    if (Name == "run")
      return R->run(Command.text("name"), Command.text("against"));
    if (Name == "load")
      return R->load(Command.list("cubins"));
    if (Name == "resume") {
      TRY(R->finish());
      R.reset();
      return Message();
    }
    if (!IsAlone)
      return createStringError("another thread does not leave the driver");
    if (Command.flag("prints") || !Before.empty()) {
      // What earlier kernels have printed comes out now, and must be seen.
      TRY(cuCtxSynchronize());
      Quiet.emplace();
    }
    return R->begin(Command);
  };

  while (R) {
    const std::optional<Message> Command = Self->Tuner.receive();
    // Without the tuner, nobody can vouch for the program's memory.
    if (!Command)
      _exit(1);
    Expected<Message> Answer = Carry(*Command);
    if (Answer) {
      Self->Tuner.send(std::move(*Answer));
      continue;
    }
    // After a trap, every call in this context fails. Asking would spoil a
    // capture, during which nothing is run.
    const bool IsFatal = !Self->Program.isCapturing() && cuCtxSynchronize();
    Self->Tuner.send(
        {{"error", toString(Answer.takeError())}, {"fatal", IsFatal}});
  }
}

/// Tells the tuner of \p L, unless it changes only bits that have changed
/// before.
static void noteValues(const Launch &L, LaunchValues &Values) {
  LaunchValues::Bytes Bytes = LaunchValues::getBytes(L.Size);
  append_range(Bytes, L.Parameters);
  if (!Values.add(Bytes))
    return;
  json::Array Items;
  for (const std::string &Item : Bytes)
    Items.push_back(toHex(Item));
  Self->Tuner.send(
      {{"event", "values"}, {"symbol", L.Symbol}, {"bytes", std::move(Items)}});
}

/// Tells the tuner from which launch on those of \p L's shape have all been
/// made during a capture, when that changes.
static void noteCapture(const Launch &L, KernelLaunches &K) {
  const int64_t Index = K.Seen[L.Size]++;
  const bool IsBeside = Self->Program.isCapturing();
  if (IsBeside ? K.BesideCapture.insert(L.Size).second
               : K.BesideCapture.erase(L.Size))
    Self->Tuner.send({{"event", "capture"},
                      {"symbol", L.Symbol},
                      {"shape", json::Array(L.Size)},
                      {"index", Index},
                      {"beside", IsBeside}});
}

/// \p Before holds the steps of its graph that come ahead of \p L. The callers
/// of this and beforeGraph() hold the agent's mutex.
static void beforeLaunch(const Launch &L, ArrayRef<GraphStep> Before) {
  const auto [Entry, IsNew] = Self->Kernels.try_emplace(L.Symbol);
  KernelLaunches &K = Entry->second;
  if (IsNew) {
    Self->Tuner.send(describe("kernel", L.Symbol));
    K.Wanted = Self->Tuner.receive().value_or(Message()).list("launches");
  }
  if (Self->IsProfiling && L.isCooperative() &&
      !std::exchange(K.IsCooperative, true))
    Self->Tuner.send({{"event", "cooperative"}, {"symbol", L.Symbol}});
  if (Self->IsProfiling) {
    noteValues(L, K.Values);
    noteCapture(L, K);
  }
  if (K.Wanted.empty())
    return;

  const int64_t Index = K.Seen[L.Size]++;
  // A replay would spoil a capture on another stream, so a later launch of this
  // shape stands in.
  if (Self->Program.isCapturing())
    return;
  const auto Match = find_if(K.Wanted, [&](const Message &M) {
    return !M.get("shape") ||
           (M.shape() == L.Size && M.number("index") <= Index);
  });
  if (Match == K.Wanted.end())
    return;
  Message Pause = describe("paused", L.Symbol);
  Pause["shape"] = json::Array(L.Size);
  Pause["sample"] = Match->number("sample");
  Pause["after_kernels"] = any_of(Before, [](const GraphStep &Step) {
    return std::holds_alternative<Launch>(Step.Work);
  });
  K.Wanted.erase(Match);

  const std::unique_lock Alone(Self->DriverCalls, std::chrono::seconds(10));
  Self->Tuner.send(std::move(Pause));
  obey(L, Before, Alone.owns_lock());
}

static void beforeGraph(CUgraphExec Executable) {
  const GraphSteps Steps = Self->Executables.getSteps(Executable);
  for (const auto [Index, Step] : enumerate(Steps)) {
    if (const auto *L = std::get_if<Launch>(&Step.Work))
      beforeLaunch(*L, ArrayRef(Steps).take_front(Index));
    const auto *Obstacle = std::get_if<GraphStep::Obstacle>(&Step.Work);
    if (Obstacle && Obstacle->MayHoldKernels && Self->IsProfiling &&
        !std::exchange(Self->HasHiddenLaunches, true))
      Self->Tuner.send({{"event", "hidden"}});
  }
}

/// Says whether the call starts kernels.
static bool beforeCall(CUpti_CallbackId Id, const CUpti_CallbackData &Call) {
  const bool IsGraph = Id == CUPTI_DRIVER_TRACE_CBID_cuGraphLaunch ||
                       Id == CUPTI_DRIVER_TRACE_CBID_cuGraphLaunch_ptsz;
  if (!IsGraph && !Launch::isMadeBy(Id))
    return false;
  // Reading the launch may load its code, which must wait for a replay to end.
  const std::scoped_lock Lock(Self->Mutex);
  // A launch that is captured comes again when its graph is launched.
  if (Self->Program.isCapturing() && Launch::isCaptured(Id, Call))
    return false;
  if (IsGraph)
    beforeGraph(getParameters<cuGraphLaunch_params>(Call).hGraph);
  else if (const std::optional<Launch> L = Launch::ofCall(Id, Call))
    beforeLaunch(*L, {});
  return true;
}

static void onDriverCall(CUpti_CallbackId Id, const CUpti_CallbackData &Call) {
  if (Call.callbackSite == CUPTI_API_ENTER) {
    if (Depth++)
      return;
    const bool StartsKernels = beforeCall(Id, Call);
    Self->DriverCalls.lock_shared();
    if (StartsKernels && !Self->LockPath.empty() &&
        !Self->Program.isCapturing())
      Turn = new FileLock(Self->LockPath);
    return;
  }

  Self->Program.noteCall(Id, Call);
  Self->Executables.noteCall(Id, Call);
  // The call that loaded this library was entered unseen.
  if (!Depth)
    return;
  if (--Depth)
    return;
  if (Turn) {
    cuCtxSynchronize();
    delete std::exchange(Turn, nullptr);
  }
  Self->DriverCalls.unlock_shared();
}

static void CUPTIAPI onEvent(void *, CUpti_CallbackDomain Domain,
                             CUpti_CallbackId Id, const void *Data) {
  if (Domain == CUPTI_CB_DOMAIN_DRIVER_API) {
    if (IsInside)
      return;
    const SaveAndRestore Inside(IsInside, true);
    onDriverCall(Id, *static_cast<const CUpti_CallbackData *>(Data));
    return;
  }
  // It may be this library that first has one of the program's modules loaded.
  const auto &Resource = *static_cast<const CUpti_ResourceData *>(Data);
  if (Id == CUPTI_CBID_RESOURCE_CONTEXT_DESTROY_STARTING)
    Self->Program.forgetContext(Resource.context);
  if (Id == CUPTI_CBID_RESOURCE_MODULE_LOADED) {
    const auto &Module = *static_cast<const CUpti_ModuleResourceData *>(
        Resource.resourceDescriptor);
    Self->Program.noteModule({Module.pCubin, Module.cubinSize});
  }
}

static CUptiResult subscribe() {
  CUpti_SubscriberHandle Subscriber = nullptr;
  if (const CUptiResult Failure = cuptiSubscribe(&Subscriber, onEvent, nullptr))
    return Failure;
  for (const CUpti_CallbackDomain Domain :
       {CUPTI_CB_DOMAIN_DRIVER_API, CUPTI_CB_DOMAIN_RESOURCE})
    if (const CUptiResult Failure = cuptiEnableDomain(1, Subscriber, Domain))
      return Failure;
  return Self->IsProfiling ? startProfile(send) : CUPTI_SUCCESS;
}

// NOLINTNEXTLINE(readability-identifier-naming): the driver calls this name.
extern "C" LLVM_ATTRIBUTE_VISIBILITY_DEFAULT int InitializeInjection() {
  const char *Name = std::getenv(SocketVariable);
  const int Socket = Name && !Self ? Channel::connect(Name) : -1;
  if (Socket < 0)
    return 1;
  Self = new Agent(Socket);
  send({{"event", "hello"}, {"group", getpgrp()}});
  if (const CUptiResult Failure = subscribe()) {
    const char *Text = "an unknown error";
    cuptiGetResultString(Failure, &Text);
    send({{"event", "failure"}, {"error", Text}});
  }
  return 1;
}
