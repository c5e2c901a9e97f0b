//===- Program.h - One run of the user's program ----------------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_UNROLL_TUNE_MEASURE_PROGRAM_H
#define CONVERGENTUNROLL_UNROLL_TUNE_MEASURE_PROGRAM_H

#include "Input.h"
#include "Shared/Channel.h"
#include "common/Process/Process.h"
#include <list>

namespace convergent_unroll::tune {

/// Runs a program with the tuner's library in it, and in any that it starts.
class Program {
public:
  /// Answers \p M, which came from the process at \p From. Returns false to
  /// have the program stopped.
  using Handler = llvm::function_ref<bool(const Message &M, Channel &From)>;

  struct Outcome {
    bool WasStopped = false;
    /// As a shell gives it.
    int ExitCode = 0;
  };

  Program(tools::Arguments Command, std::string Library)
      : Command(std::move(Command)), Library(std::move(Library)) {}

  llvm::Expected<Outcome> run(bool TakesProfile, Handler Handle);
  const std::string &getName() const { return Command.front(); }

private:
  llvm::Error start(bool TakesProfile, llvm::StringRef SocketName);
  /// Waits briefly for messages, and handles them. Says whether any came.
  llvm::Expected<bool> serve(int Listener, Handler Handle, Outcome &Result);
  void stop();

  tools::Arguments Command;
  std::string Library;
  RepeatedInput Input;

  pid_t Child = 0;
  /// The child's process group, and those that its CUDA processes made.
  std::vector<pid_t> Groups;
  std::list<Channel> Processes;
};

} // namespace convergent_unroll::tune

#endif
