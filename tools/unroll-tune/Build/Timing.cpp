//===- Timing.cpp - The GPU time of one whole run -------------------------===//

#include "Timing.h"
#include "ConvergentUnroll/Tuning/SymbolNames.h"
#include <fstream>
#include <sys/socket.h>

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::tune;

static void addLoadedFiles(const Channel &Process,
                           std::set<std::string> &Files) {
  ucred Peer = {};
  socklen_t Bytes = sizeof Peer;
  if (getsockopt(Process.getDescriptor(), SOL_SOCKET, SO_PEERCRED, &Peer,
                 &Bytes))
    return;
  std::ifstream Maps("/proc/" + std::to_string(Peer.pid) + "/maps");
  // A line is `ADDRESSES r-xp OFFSET DEVICE INODE PATH`.
  for (std::string Line; std::getline(Maps, Line);)
    if (const size_t Path = Line.find('/');
        Path != std::string::npos &&
        StringRef(Line).split(' ').second.take_front(4).contains('x'))
      Files.insert(Line.substr(Path));
}

Expected<Timing> Timing::take(Program &App,
                              const std::set<std::string> &TunedKernels) {
  Timing Result;
  Expected<Program::Outcome> Run =
      App.run(/*TakesProfile=*/true, [&](const Message &M, Channel &Process) {
        if (M.text("event") == "kernel") {
          if (TunedKernels.count(getPortableName(M.text("symbol"))))
            addLoadedFiles(Process, Result.Loaded);
          Process.send({});
        }
        for (const Message &Launches : M.list("launches")) {
          const auto AddTo = [&](Total &Sum) {
            Sum.Microseconds += Launches.number("us");
            Sum.Launches += Launches.number("count");
          };
          AddTo(Result.All);
          if (TunedKernels.count(getPortableName(Launches.text("symbol"))))
            AddTo(Result.Tuned);
        }
        return true;
      });
  if (!Run)
    return Run.takeError();
  Result.ExitCode = Run->ExitCode;
  return Result;
}
