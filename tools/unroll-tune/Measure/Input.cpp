//===- Input.cpp - The same input for every run ---------------------------===//

#include "Input.h"
#include <fcntl.h>
#include <poll.h>
#include <unistd.h>
#include <utility>

using namespace convergent_unroll::tune;

static bool awaits(int File, short Event) {
  pollfd Wanted = {File, Event, 0};
  return poll(&Wanted, 1, /*milliseconds=*/20) > 0;
}

/// A pipe may never end, so it is read only as the program takes it.
void RepeatedInput::feed(int Pipe) {
  for (size_t Sent = 0; IsRunning && (Sent < Recorded.size() || !HasEnded);) {
    if (Sent < Recorded.size()) {
      if (awaits(Pipe, POLLOUT))
        Sent += std::max<ssize_t>(
            0, write(Pipe, Recorded.data() + Sent, Recorded.size() - Sent));
    } else if (awaits(STDIN_FILENO, POLLIN)) {
      char Bytes[1 << 16];
      const ssize_t Count = read(STDIN_FILENO, Bytes, sizeof Bytes);
      HasEnded = Count <= 0;
      Recorded.append(Bytes, HasEnded ? 0 : Count);
    }
  }
  close(Pipe);
}

std::optional<std::string> RepeatedInput::beginRun() {
  if (!Start)
    Start = lseek(STDIN_FILENO, 0, SEEK_CUR);
  int Ends[2];
  if (isatty(STDIN_FILENO) || lseek(STDIN_FILENO, *Start, SEEK_SET) >= 0 ||
      pipe2(Ends, O_CLOEXEC | O_NONBLOCK))
    return std::nullopt;
  ReadEnd = Ends[0];
  WriteEnd = Ends[1];
  return "/proc/self/fd/" + std::to_string(ReadEnd);
}

void RepeatedInput::startFeeding() {
  IsRunning = true;
  if (WriteEnd >= 0)
    Feeder =
        std::thread(&RepeatedInput::feed, this, std::exchange(WriteEnd, -1));
}

void RepeatedInput::endRun() {
  IsRunning = false;
  if (Feeder.joinable())
    Feeder.join();
  for (int *End : {&ReadEnd, &WriteEnd})
    if (*End >= 0)
      close(std::exchange(*End, -1));
}
