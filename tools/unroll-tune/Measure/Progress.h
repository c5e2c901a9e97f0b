//===- Progress.h - How much of some long work is left ----------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_UNROLL_TUNE_MEASURE_PROGRESS_H
#define CONVERGENTUNROLL_UNROLL_TUNE_MEASURE_PROGRESS_H

#include "Workers.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include <chrono>
#include <mutex>
#include <string>

namespace convergent_unroll::tune {

/// Says every few seconds how far the work has come, and how long the rest will
/// take at that pace. Short work gets no line.
class Progress {
public:
  Progress(std::string Label, size_t Total)
      : Label(std::move(Label)), Total(Total) {}

  /// Counts one more piece as done. Any thread may call this.
  void advance();
  /// Does \p Work, which is a part of one piece, and says now and then that
  /// \p What goes on. Gives what \p Work gives.
  bool remindDuring(const std::string &What, llvm::function_ref<bool()> Work);

private:
  using Clock = std::chrono::steady_clock;
  std::string Label;
  size_t Total;
  size_t Done = 0;
  Clock::time_point Start = Clock::now();
  Clock::time_point LastLine = Start;
  std::mutex Mutex;
};

/// Does \p Work for 0 to \p Count on \p Cores, and shows how far it is unless
/// \p Label is empty.
void forEachWithProgress(Workers &Cores, size_t Count, llvm::StringRef Label,
                         llvm::function_ref<void(size_t)> Work);

} // namespace convergent_unroll::tune

#endif
