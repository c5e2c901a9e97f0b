//===- Cleanup.cpp - Leaves nothing behind when interrupted ---------------===//
//
// A signal handler may do next to nothing, so it only wakes a thread, which
// clears up and then lets the signal end the program.
//
//===----------------------------------------------------------------------===//

#include "Cleanup.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Signals.h"
#include <atomic>
#include <csignal>
#include <semaphore.h>
#include <sys/wait.h>
#include <thread>

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::tools;

namespace {
struct Leftovers {
  std::mutex Mutex;
  StringSet<> Paths;
  DenseSet<pid_t> Groups;
  MapVector<const void *, std::function<void()>> Actions;
};
} // namespace

/// Never destroyed, since an interrupt may come while the program exits.
static Leftovers &Pending = *new Leftovers;
static std::string ToolName = "convergent-unroll";
static std::atomic<int> ReceivedSignal;
static sem_t Interrupted;

/// As under nohup. It is read before main, where InitLLVM installs a handler.
static const bool IgnoresHangUp = [] {
  struct sigaction Action = {};
  sigaction(SIGHUP, nullptr, &Action);
  return Action.sa_handler == SIG_IGN;
}();

static void removePath(StringRef Path) {
  [[maybe_unused]] const std::error_code Ignored =
      sys::fs::is_directory(Path) ? sys::fs::remove_directories(Path)
                                  : sys::fs::remove(Path);
}

static void killGroups() {
  for (const pid_t Leader : Pending.Groups)
    kill(-Leader, SIGKILL);
}

static void noteSignal(int Signal) {
  ReceivedSignal = Signal;
  sem_post(&Interrupted);
}

static void awaitInterrupt() {
  sys::RetryAfterSignal(-1, sem_wait, &Interrupted);
  // Never unlocked, so that no other thread starts anything more.
  Pending.Mutex.lock();
  killGroups();
  for (const pid_t Leader : Pending.Groups)
    waitpid(Leader, nullptr, 0);
  for (const auto &[Owner, Action] : reverse(Pending.Actions))
    Action();
  for (const StringRef Path : Pending.Paths.keys())
    removePath(Path);
  // LLVM keeps its own list, of output files that are half written.
  sys::RunInterruptHandlers();
  std::signal(ReceivedSignal, SIG_DFL);
  std::raise(ReceivedSignal);
}

void tools::initTool(StringRef Name) {
  ToolName = Name.str();
  sem_init(&Interrupted, /*pshared=*/0, /*value=*/0);
  std::thread(awaitInterrupt).detach();
  std::signal(SIGINT, noteSignal);
  std::signal(SIGTERM, noteSignal);
  std::signal(SIGHUP, IgnoresHangUp ? SIG_IGN : noteSignal);
}

const std::string &tools::getToolName() { return ToolName; }

Cleanup::Cleanup() : Lock(Pending.Mutex) {}

void Cleanup::addPath(StringRef Path) { Pending.Paths.insert(Path); }

void Cleanup::removeNow(StringRef Path) {
  removePath(Path);
  Pending.Paths.erase(Path);
}

void Cleanup::addProcessGroup(pid_t Leader) { Pending.Groups.insert(Leader); }

void Cleanup::forgetProcessGroup(pid_t Leader) { Pending.Groups.erase(Leader); }

void Cleanup::killProcessGroups() { killGroups(); }

void Cleanup::addAction(const void *Owner, std::function<void()> Action) {
  Pending.Actions[Owner] = std::move(Action);
}

void Cleanup::forgetAction(const void *Owner) { Pending.Actions.erase(Owner); }
