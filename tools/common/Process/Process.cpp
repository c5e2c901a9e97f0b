//===- Process.cpp - Child processes --------------------------------------===//

#include "Process.h"
#include "Cleanup.h"
#include "Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Errno.h"
#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <future>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::tools;

Arguments
tools::getEnvironmentWith(const std::map<StringRef, std::string> &Values) {
  Arguments Variables;
  for (char **Variable = environ; *Variable; ++Variable)
    if (!Values.count(StringRef(*Variable).split('=').first))
      Variables.emplace_back(*Variable);
  for (const auto &[Name, Value] : Values)
    Variables.push_back((Name + "=" + Value).str());
  return Variables;
}

static std::vector<char *> getPointers(Arguments &Words) {
  std::vector<char *> Pointers;
  for (std::string &Word : Words)
    Pointers.push_back(Word.data());
  Pointers.push_back(nullptr);
  return Pointers;
}

/// Starts \p Command as the leader of a new process group, which LLVM's own
/// functions cannot do: a signal to clang's driver alone leaves its compiler
/// running.
static ErrorOr<pid_t> spawn(Arguments Command, Arguments Environment,
                            const std::string &Directory,
                            const std::string &Log) {
  posix_spawn_file_actions_t Actions;
  posix_spawn_file_actions_init(&Actions);
  if (!Log.empty()) {
    posix_spawn_file_actions_addopen(&Actions, STDIN_FILENO, "/dev/null",
                                     O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&Actions, STDOUT_FILENO, Log.c_str(),
                                     O_WRONLY | O_APPEND, 0);
    posix_spawn_file_actions_adddup2(&Actions, STDOUT_FILENO, STDERR_FILENO);
  }
  if (!Directory.empty())
    posix_spawn_file_actions_addchdir_np(&Actions, Directory.c_str());
  posix_spawnattr_t Attributes;
  posix_spawnattr_init(&Attributes);
  posix_spawnattr_setflags(&Attributes, POSIX_SPAWN_SETPGROUP);

  pid_t Child = 0;
  Cleanup Pending;
  const int Failure = posix_spawnp(&Child, Command[0].c_str(), &Actions,
                                   &Attributes, getPointers(Command).data(),
                                   getPointers(Environment).data());
  posix_spawnattr_destroy(&Attributes);
  posix_spawn_file_actions_destroy(&Actions);
  if (Failure)
    return std::error_code(Failure, std::generic_category());
  Pending.addProcessGroup(Child);
  return Child;
}

/// The output goes to the file \p Log, if there is one.
static ProcessResult run(const Arguments &Command, std::optional<Limits> Limit,
                         StringRef Directory, const std::string &Log) {
  Scratch Files;
  ProcessResult Result;
  const ErrorOr<pid_t> Child =
      spawn(Command, getEnvironmentWith({{"TMPDIR", Files.createDirectory()}}),
            Directory.str(), Log);
  if (!Child) {
    Result.Log =
        "cannot run '" + Command[0] + "': " + Child.getError().message() + '\n';
    return Result;
  }
  if (Limit && Limit->Megabytes) {
    const rlim_t Bytes = static_cast<rlim_t>(Limit->Megabytes) << 20;
    const rlimit Memory = {Bytes, Bytes};
    prlimit(*Child, RLIMIT_DATA, &Memory, nullptr);
  }

  auto Exit = std::async(std::launch::async, [&] {
    int Status = 0;
    sys::RetryAfterSignal(-1, waitpid, *Child, &Status, 0);
    return Status;
  });
  if (Limit && Exit.wait_for(Limit->Time) == std::future_status::timeout)
    Result.TimedOut = kill(-*Child, SIGKILL) == 0;
  const int Status = Exit.get();
  Cleanup().forgetProcessGroup(*Child);

  Result.ExitCode =
      WIFSIGNALED(Status) ? 128 + WTERMSIG(Status) : WEXITSTATUS(Status);
  Result.Succeeded = Result.ExitCode == 0;
  if (const auto Buffer = MemoryBuffer::getFile(Log))
    Result.Log = (*Buffer)->getBuffer();
  if (WIFSIGNALED(Status))
    Result.Log += Command[0] + ": " + strsignal(WTERMSIG(Status)) + '\n';
  return Result;
}

ProcessResult tools::runProcess(const Arguments &Command,
                                std::optional<Limits> Limit,
                                StringRef Directory) {
  Scratch Files;
  return run(Command, Limit, Directory, Files.create("log"));
}

ProcessResult tools::runProcessUncaptured(const Arguments &Command) {
  return run(Command, std::nullopt, "", "");
}

StringRef tools::getFirstError(StringRef Log) {
  for (const StringRef Line : split(Log, '\n'))
    if (Line.contains("error") && !Line.starts_with(" ") &&
        !Line.contains("warning:") && !Line.contains("note:") &&
        !Line.starts_with("In file"))
      return Line;
  return Log.trim().split('\n').first;
}
