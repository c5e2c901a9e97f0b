//===- Workers.cpp - Keeps all cores busy ---------------------------------===//

#include "Workers.h"
#include "Options.h"
#include "common/Process/Cleanup.h"

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::tune;

Workers::Workers() : Pool(hardware_concurrency(options::Threads)) {}

void Workers::work() {
  std::unique_lock Lock(Mutex);
  while (true) {
    const bool IsAhead = Needed.empty();
    std::deque<Task> &Queue = !IsAhead          ? Needed
                              : Guesses.empty() ? Backlog
                                                : Guesses;
    // One core stays free for the program that is being timed, and so that
    // needed work can always begin at once.
    if (Queue.empty() || (IsAhead && RunningAhead + 1 >= size()))
      return;
    const Task Next = std::move(Queue.front());
    Queue.pop_front();
    RunningAhead += IsAhead;
    Lock.unlock();
    Next();
    Lock.lock();
    RunningAhead -= IsAhead;
    TaskEnded.notify_all();
  }
}

void Workers::wake(size_t Tasks) {
  for (size_t I = 0; I < std::min(Tasks, size()); ++I)
    Pool.async([this] { work(); });
}

void Workers::forEach(size_t Count, function_ref<void(size_t)> Work) {
  std::atomic<size_t> Left = Count;
  std::unique_lock Lock(Mutex);
  for (size_t I = 0; I < Count; ++I)
    Needed.emplace_back([&, I] {
      Work(I);
      --Left;
    });
  wake(Count);
  TaskEnded.wait(Lock, [&] { return Left == 0; });
}

void Workers::setGuesses(std::vector<Task> Tasks) {
  const std::scoped_lock Lock(Mutex);
  Guesses.assign(Tasks.begin(), Tasks.end());
  wake(Guesses.size());
}

void Workers::addToBacklog(Task Work) {
  const std::scoped_lock Lock(Mutex);
  Backlog.push_back(std::move(Work));
  wake(1);
}

void Workers::abandon() {
  std::unique_lock Lock(Mutex);
  Guesses.clear();
  Backlog.clear();
  // A task may be between two of its processes.
  while (RunningAhead) {
    tools::Cleanup().killProcessGroups();
    TaskEnded.wait_for(Lock, std::chrono::milliseconds(10));
  }
}
