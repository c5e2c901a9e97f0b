//===- Progress.cpp - How much of some long work is left ------------------===//

#include "Progress.h"
#include "Options.h"
#include "llvm/Support/FormatVariadic.h"
#include <cmath>

using namespace llvm;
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
