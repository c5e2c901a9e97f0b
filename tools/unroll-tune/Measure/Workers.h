//===- Workers.h - Keeps all cores busy -------------------------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_UNROLL_TUNE_MEASURE_WORKERS_H
#define CONVERGENTUNROLL_UNROLL_TUNE_MEASURE_WORKERS_H

#include "llvm/Support/ThreadPool.h"
#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>

namespace convergent_unroll::tune {

/// Runs as many tasks at once as -j allows. A search waits for each time before
/// it knows what to compile next, so the cores that it leaves idle do work that
/// it may want later.
class Workers {
public:
  using Task = std::function<void()>;

  Workers();

  size_t size() const { return Pool.getMaxConcurrency(); }

  /// Does \p Work for 0 to \p Count, ahead of all other tasks, and waits.
  void forEach(size_t Count, llvm::function_ref<void(size_t)> Work);
  /// Takes the place of the earlier guesses that have not begun. These come
  /// next, since a right guess saves the search a whole round.
  void setGuesses(std::vector<Task> Tasks);
  /// \p Work is done when there is nothing else, and perhaps never.
  void addToBacklog(Task Work);

  /// Drops the guesses and the backlog. Those that have begun are ended by
  /// killing every child process, so the user's program must not be running.
  void abandon();

private:
  void wake(size_t Tasks);
  void work();

  std::mutex Mutex;
  std::condition_variable TaskEnded;
  std::deque<Task> Needed, Guesses, Backlog;
  /// The guesses and tasks of the backlog that are running.
  size_t RunningAhead = 0;
  llvm::DefaultThreadPool Pool;
};

} // namespace convergent_unroll::tune

#endif
