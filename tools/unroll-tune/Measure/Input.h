//===- Input.h - The same input for every run -------------------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_UNROLL_TUNE_MEASURE_INPUT_H
#define CONVERGENTUNROLL_UNROLL_TUNE_MEASURE_INPUT_H

#include <atomic>
#include <optional>
#include <string>
#include <sys/types.h>
#include <thread>

namespace convergent_unroll::tune {

/// Lets each run of the program read standard input from its start.
class RepeatedInput {
public:
  RepeatedInput() = default;
  RepeatedInput(const RepeatedInput &) = delete;
  RepeatedInput &operator=(const RepeatedInput &) = delete;
  ~RepeatedInput() { endRun(); }

  /// The file that the run is to read; nothing for standard input itself.
  std::optional<std::string> beginRun();
  /// Call once the program has been started.
  void startFeeding();
  void endRun();

private:
  void feed(int Pipe);

  /// Where standard input stood at first, if it is a file.
  std::optional<off_t> Start;
  /// What has been read of it, if it is a pipe.
  std::string Recorded;
  bool HasEnded = false;

  int ReadEnd = -1;
  int WriteEnd = -1;
  std::atomic<bool> IsRunning = false;
  std::thread Feeder;
};

} // namespace convergent_unroll::tune

#endif
