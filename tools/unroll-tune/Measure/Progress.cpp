//===- Progress.cpp - How much of some long work is left ------------------===//

#include "Progress.h"
#include "Options.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Process.h"
#include <cmath>
#include <future>

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::tune;

static constexpr std::chrono::seconds Interval(5);

void Progress::advance() {
  const std::scoped_lock Lock(Mutex);
  const Clock::time_point Now = Clock::now();
  if (++Done >= Total || Label.empty() || Now - LastLine < Interval)
    return;
  LastLine = Now;
  const double Left = std::chrono::duration<double>(Now - Start).count() *
                      double(Total - Done) / double(Done);
  const bool IsLong = Left > 120;
  progress() << formatv("{0}: {1} of {2}, about {3:f0} {4} left\n", Label, Done,
                        Total, std::ceil(IsLong ? Left / 60 : Left),
                        IsLong ? "min" : "s");
}

bool Progress::remindDuring(const std::string &What,
                            function_ref<bool()> Work) {
  std::promise<void> End;
  std::thread Reminder([&, Ended = End.get_future()] {
    while (Ended.wait_for(2 * Interval) == std::future_status::timeout) {
      const std::scoped_lock Lock(Mutex);
      // The pace so far says little about a piece that takes this long.
      progress() << formatv("still {0}; {1}: {2} of {3}\n", What, Label, Done,
                            Total)
                        .str();
    }
  });
  const bool Result = Work();
  End.set_value();
  Reminder.join();
  return Result;
}

void tune::forEachWithProgress(Workers &Cores, size_t Count, StringRef Label,
                               function_ref<void(size_t)> Work) {
  const bool IsLive = !Label.empty() && sys::Process::StandardErrIsDisplayed();
  if (Count && !Label.empty())
    progress() << Label << ": " << (IsLive ? "0 of " : "") << Count
               << (IsLive ? "\r" : "\n");
  std::mutex Mutex;
  size_t Done = 0;
  Progress Meter(Label.str(), Count);
  Cores.forEach(Count, [&](size_t I) {
    Work(I);
    const std::scoped_lock Lock(Mutex);
    Meter.advance();
    if (++Done; IsLive)
      progress() << Label << ": " << Done << " of " << Count
                 << (Done < Count ? "\r" : "\n");
  });
}
