//===- Recording.cpp - What a build did, as Bear saw it -------------------===//
//
// Bear's own compile_commands.json has neither the links nor the environment,
// so this reads the list of processes that `bear intercept` writes.
//
//===----------------------------------------------------------------------===//

#include "Recording.h"
#include "Backup.h"
#include "Shared/Channel.h"
#include "common/Nvcc/NvccOptions.h"
#include "common/Process/Cleanup.h"
#include "common/Process/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include <csignal>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::tune;
using tools::Arguments;

static Message getPart(const json::Object &Whole, StringRef Key) {
  const json::Object *Part = Whole.getObject(Key);
  return Part ? Message(*Part) : Message();
}

static Execution readExecution(const Message &Fields) {
  Execution Process;
  Process.Executable = Fields.text("executable");
  Process.Words = Fields.texts("arguments");
  Process.Directory = Fields.text("working_dir");
  if (StringRef(Process.Executable).contains('/'))
    Process.Executable =
        tools::getAbsolutePath(Process.Directory, Process.Executable);
  for (const auto &[Name, Value] : getPart(Fields, "environment"))
    Process.Environment[Name.str()] = Value.getAsString().value_or("").str();
  for (char **Own = environ; *Own; ++Own) {
    const auto [Name, Value] = StringRef(*Own).split('=');
    if (Process.Environment[Name.str()] == Value.str())
      Process.Environment.erase(Name.str());
  }
  // These lead to Bear, or to folders that have gone with the build.
  for (const char *Name :
       {"INTERCEPT_REPORT_COMMAND", "INTERCEPT_REPORT_DESTINATION",
        "LD_PRELOAD", "MAKEFLAGS", "TMPDIR"})
    Process.Environment.erase(Name);
  return Process;
}

static bool usesTuning(const Execution &Process) {
  return sys::path::filename(Process.Executable).starts_with("unroll-nvcc") ||
         any_of(Process.Words, [](StringRef Word) {
           return Word.starts_with("-convergent-unroll-tuning=");
         });
}

/// A last line that an interrupt has cut short is passed over.
static void readEvents(StringRef Path, Recording &Into) {
  const auto Buffer = MemoryBuffer::getFile(Path);
  if (!Buffer)
    return;
  std::map<int64_t, std::string> Executables;
  std::map<std::string, size_t> Running;
  for (const StringRef Line : split((*Buffer)->getBuffer(), '\n')) {
    json::Value Parsed = nullptr;
    if (errorToBool(json::parse(Line).moveInto(Parsed)) ||
        !Parsed.getAsObject())
      continue;
    const Message Event(std::move(*Parsed.getAsObject()));
    const std::string Id = Event.text("rid");
    if (Event.get("terminated") && Running.count(Id)) {
      Into.Steps[Running[Id]].HasSucceeded =
          getPart(Event, "terminated").text("status") == "0";
      Running.erase(Id);
    }
    if (!Event.get("started"))
      continue;
    const Message Started = getPart(Event, "started");
    Execution Process = readExecution(getPart(Started, "execution"));
    Process.Parent = Executables[Started.number("ppid")];
    Executables[Started.number("pid")] = Process.Executable;
    Into.UsesTuning |= usesTuning(Process);
    if (is_contained({"make", "gmake"},
                     sys::path::filename(Process.Executable)))
      Into.Makes.emplace_back(Process, Into.Steps.size());

    std::optional<Step> S = Step::recognise(Process);
    // A driver leaves the writing of its output to a child, which is no step.
    if (!S || any_of(make_second_range(Running), [&](size_t Outer) {
          return Into.Steps[Outer].Outputs == S->Outputs;
        }))
      continue;
    Running[Id] = Into.Steps.size();
    Into.Steps.push_back(std::move(*S));
  }
}

/// Stops the build as Ctrl-C would. make removes a half-written target then,
/// but not if a second signal ends it first, and Bear passes each one on.
static void stop(pid_t Leader, StringRef Events, sys::TimePoint<> Start) {
  kill(-Leader, SIGINT);
  for (int Tenths = 0; Tenths < 30 && kill(-Leader, 0) == 0; ++Tenths) {
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
    waitpid(Leader, nullptr, WNOHANG);
  }
  kill(-Leader, SIGKILL);
  Recording Partial;
  readEvents(Events, Partial);
  for (const Step &S : Partial.Steps)
    for (const std::string &Path : S.Outputs)
      if (!S.HasSucceeded && tools::hasChangedSince(Path, Start))
        unlink(Path.c_str());
}

/// Whether CMake ran \p S only to learn about the compiler.
static bool isProbe(const Step &S) {
  return any_of(
      ArrayRef<StringRef>{"/CompilerId", "/CMakeScratch/", "/CMakeTmp"},
      [&](StringRef Part) { return StringRef(S.Directory).contains(Part); });
}

Expected<Recording> Recording::watch(StringRef Command) {
  const ErrorOr<std::string> Bear = sys::findProgramByName("bear");
  if (!Bear)
    return createStringError("--build needs Bear 3 to watch the build; install "
                             "it, as with `apt install bear`");
  tools::Scratch Files;
  // The list holds the environment, and so perhaps secrets.
  const std::string Folder = Files.createDirectory();
  if (const auto Failure = sys::fs::setPermissions(Folder, sys::fs::owner_all))
    return createFileError(Folder, Failure);
  const std::string Events = Folder + "/events.json";
  Recording Result;
  Result.Command = Command.str();
  Result.Start = tools::getFileTimeNow();

  // After a hit in ccache no compiler would run. The build gets no input, which
  // is the program's.
  const StringRef Words[] = {*Bear, "intercept", "--output",         Events,
                             "--",  "env",       "CCACHE_DISABLE=1", "sh",
                             "-c",  Command};
  const std::optional<StringRef> Streams[] = {"", {}, {}};
  std::string Problem;
  pid_t Leader = 0;
  {
    tools::Cleanup Pending;
    Leader = sys::ExecuteNoWait(*Bear, Words, std::nullopt, Streams, 0,
                                &Problem, nullptr, nullptr,
                                /*DetachProcess=*/true)
                 .Pid;
    if (!Leader)
      return createStringError("cannot run Bear: " + Problem);
    Pending.addAction(&Leader, [&] { stop(Leader, Events, Result.Start); });
  }
  int Status = 0;
  sys::RetryAfterSignal(-1, waitpid, Leader, &Status, 0);
  tools::Cleanup().forgetAction(&Leader);
  if (!sys::fs::exists(Events))
    return createStringError("Bear could not watch the build; --build needs "
                             "version 3, which has `bear intercept`");
  if (Status)
    return createStringError(formatv(
        "the build failed with status {0}",
        WIFSIGNALED(Status) ? 128 + WTERMSIG(Status) : WEXITSTATUS(Status)));

  readEvents(Events, Result);
  // They are emptied and not erased, since Makes counts steps.
  for (Step &S : Result.Steps)
    if (!S.HasSucceeded || isProbe(S))
      S = Step();
  return Result;
}

/// The command of \p S, with flags for what its environment adds.
static Arguments getWholeCommand(const Step &S) {
  const auto Get = [&](const char *Variable) {
    const auto Found = S.Environment.find(Variable);
    return Found == S.Environment.end() ? "" : Found->second.value_or("");
  };
  const bool IsNvcc = S.Runs == Step::Tool::Nvcc;
  Arguments Words = {S.Executable};
  if (IsNvcc)
    append_range(Words, tools::splitNvccWords(Get("NVCC_PREPEND_FLAGS")));
  append_range(Words, drop_begin(S.Words));
  if (IsNvcc)
    append_range(Words, tools::splitNvccWords(Get("NVCC_APPEND_FLAGS")));
  for (const auto &[Variable, Flag] :
       {std::pair("CPATH", "-I"),
        std::pair("CPLUS_INCLUDE_PATH", "-isystem")}) {
    const std::string Path = Get(Variable);
    for (const StringRef Folder : split(Path, ':'))
      if (!Path.empty())
        append_range(Words,
                     Arguments{Flag, Folder.empty() ? "." : Folder.str()});
  }
  return Words;
}

Error Recording::writeDatabase(StringRef Path) const {
  json::Array Entries;
  for (const Step &S : Steps)
    for (const std::string &Source : S.Sources)
      if (sys::fs::exists(Source))
        Entries.push_back(json::Object{{"directory", S.Directory},
                                       {"file", Source},
                                       {"arguments", getWholeCommand(S)}});
  if (Entries.empty())
    return createStringError(
        any_of(Steps, [](const Step &S) { return !S.Sources.empty(); })
            ? "the build has removed the CUDA files that it compiled; build "
              "in a checkout of the project"
            : "the build compiled no CUDA file; if the project is built "
              "already, clean it first (for setup.py or pip, remove build/)");
  return tools::writeFile(
      Path, [&](raw_ostream &OS) { OS << json::Value(std::move(Entries)); });
}
