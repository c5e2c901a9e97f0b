//===- Program.cpp - One run of the user's program ------------------------===//

#include "Program.h"
#include "Options.h"
#include "common/Process/Cleanup.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"
#include <csignal>
#include <poll.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::tune;

static std::string makeAbsolute(StringRef Path) {
  SmallString<128> Absolute(Path);
  [[maybe_unused]] const std::error_code Ignored =
      sys::fs::make_absolute(Absolute);
  return Absolute.str().str();
}

Error Program::start(bool TakesProfile, StringRef SocketName) {
  const ErrorOr<std::string> Path = sys::findProgramByName(getName());
  if (!Path || !sys::fs::can_execute(*Path))
    return createStringError("cannot run '" + getName() + "'");

  // Other threads read this process's environment, so it must not change.
  const tools::Arguments Variables = tools::getEnvironmentWith(
      {{"CUDA_INJECTION64_PATH", makeAbsolute(Library)},
       {SocketVariable, SocketName.str()},
       {ProfileVariable, TakesProfile ? "1" : ""},
       {LockVariable,
        options::Lock.empty() ? "" : makeAbsolute(options::Lock)}});
  const SmallVector<StringRef> Environment(Variables.begin(), Variables.end());

  const std::optional<std::string> InputPath = Input.beginRun();
  const std::optional<StringRef> Streams[] = {InputPath, {}, {}};

  // A detached child leads a process group, which one signal stops.
  const SmallVector<StringRef> Words(Command.begin(), Command.end());
  std::string Problem;
  tools::Cleanup Pending;
  Child = sys::ExecuteNoWait(*Path, Words, Environment, Streams, 0, &Problem,
                             nullptr, nullptr, /*DetachProcess=*/true)
              .Pid;
  if (!Child)
    return createStringError("cannot run '" + getName() + "': " + Problem);
  Input.startFeeding();
  Groups = {Child};
  Pending.addProcessGroup(Child);
  return Error::success();
}

/// Anyone can connect to an abstract socket.
static bool isSameUser(int Socket) {
  ucred Peer = {};
  socklen_t Bytes = sizeof Peer;
  return getsockopt(Socket, SOL_SOCKET, SO_PEERCRED, &Peer, &Bytes) == 0 &&
         Peer.uid == geteuid();
}

Expected<bool> Program::serve(int Listener, Handler Handle, Outcome &Result) {
  std::vector<pollfd> Sockets = {{Listener, POLLIN, 0}};
  for (const Channel &Process : Processes)
    Sockets.push_back({Process.getDescriptor(), POLLIN, 0});
  if (poll(Sockets.data(), Sockets.size(), /*milliseconds=*/20) <= 0)
    return false;
  if (Sockets[0].revents) {
    const int Socket = accept4(Listener, nullptr, nullptr, SOCK_CLOEXEC);
    if (isSameUser(Socket))
      Processes.emplace_back(Socket);
    else
      close(Socket);
  }

  for (Channel &Process : Processes)
    while (const auto M = Process.receive(std::chrono::seconds(0))) {
      if (M->text("event") == "failure")
        return createStringError("CUPTI cannot watch the program (" +
                                 M->text("error") +
                                 "); is another profiler attached?");
      if (M->text("event") == "hello") {
        if (const pid_t Group = M->number("group"); Group > 1)
          tools::Cleanup().addProcessGroup(Groups.emplace_back(Group));
      } else if (!Handle(*M, Process)) {
        Result.WasStopped = true;
        return true;
      }
    }
  Processes.remove_if([](const Channel &C) { return C.isClosed(); });
  return true;
}

void Program::stop() {
  for (const pid_t Group : Groups)
    kill(-Group, SIGKILL);
  waitpid(Child, nullptr, 0);
}

Expected<Program::Outcome> Program::run(bool TakesProfile, Handler Handle) {
  const std::string SocketName =
      formatv("unroll-tune-{0}-{1}", getpid(), sys::Process::GetRandomNumber());
  const Channel Listener(Channel::listen(SocketName));
  if (Listener.getDescriptor() < 0)
    return createStringError("cannot open a local socket");
  if (Error Err = start(TakesProfile, SocketName))
    return Err;

  Outcome Result;
  Error Failure = Error::success();
  int Status = 0;
  // Messages may still be waiting when the program has ended.
  for (bool HasEnded = false, IsBusy = true; IsBusy || !HasEnded;) {
    HasEnded = HasEnded || waitpid(Child, &Status, WNOHANG) != 0;
    Failure = joinErrors(
        std::move(Failure),
        serve(Listener.getDescriptor(), Handle, Result).moveInto(IsBusy));
    if (Failure || Result.WasStopped) {
      stop();
      break;
    }
  }
  Input.endRun();
  Processes.clear();
  for (const pid_t Group : Groups)
    tools::Cleanup().forgetProcessGroup(Group);
  if (Failure)
    return Failure;
  Result.ExitCode =
      WIFSIGNALED(Status) ? 128 + WTERMSIG(Status) : WEXITSTATUS(Status);
  return Result;
}
