//===- NamedBarriers.cpp - PTX's sixteen barriers of a block --------------===//

#include "NamedBarriers.h"
#include "Collectives.h"

using namespace llvm;

namespace convergent_unroll::check {

static std::uint64_t getName(const Thread &T) { return T.getOperand(0).get(); }

static unsigned getThreadCount(const Thread &T) {
  return T.getStep().Operation.HasThreadCount ? T.getOperand(1).get() : 0;
}

bool NamedBarriers::isReady(const Group &Warp) const {
  const auto IsAtBarrier = [&](const Thread *T) {
    return T->isWaiting() && T->getStep().Operation.Meets == Meeting::ByName &&
           getName(*T) == getName(*Warp.front());
  };
  return !Warp.empty() && all_of(Warp, IsAtBarrier) &&
         none_of(Barriers, [&](const Barrier &B) {
           return is_contained(B.Waiting, Warp.front());
         });
}

Error NamedBarriers::arrive(const Group &Warp) {
  const Thread &First = *Warp.front();
  if (First.getOperand(0).Poison || getName(First) >= Barriers.size())
    return First.blame(undefined("there is no such barrier"));
  Barrier &B = Barriers[getName(First)];
  if (B.WarpsArrived++ == 0)
    B.Expected = getThreadCount(First);

  for (const Thread *T : Warp) {
    const Builtin &Operation = T->getStep().Operation;
    if (Operation.HasThreadCount &&
        (T->getOperand(1).Poison || !B.Expected || B.Expected % WarpSize != 0))
      return T->blame(undefined("a barrier's count is not of whole warps"));
    if (getThreadCount(*T) != B.Expected)
      return T->blame(undefined("threads give one barrier different counts"));
    if (Operation.Does != First.getStep().Operation.Does ||
        (Operation.IsAligned && T->getPosition() != First.getPosition()))
      return T->blame(undefined("thread " + Twine(First.Index) +
                                " of the warp waits at another barrier, or in "
                                "another iteration"));
  }
  for (Thread *T : Warp) {
    const Step &At = T->getStep();
    Traces[T->Index].push_back(
        {At.Source, Meeting::ByName, getName(*T), B.Round, B.Expected});
    T->Time.release(B.Arrived);
    if (At.Operation.Does == Action::Arrive)
      T->release();
    else
      B.Waiting.push_back(T);
  }
  return Error::success();
}

Expected<bool> NamedBarriers::openIfComplete(Barrier &B,
                                             unsigned LiveWarps) const {
  const unsigned Needed = B.Expected ? B.Expected / WarpSize : LiveWarps;
  if (B.WarpsArrived == 0 || B.WarpsArrived < Needed)
    return false;
  for (const Thread *T : B.Waiting)
    if (T->getStep().Operation.Does !=
        B.Waiting.front()->getStep().Operation.Does)
      return T->blame(undefined("threads give one barrier different tasks"));
  if (!B.Waiting.empty())
    if (Error E = runCollective(B.Waiting, WarpSize))
      return E;
  for (Thread *T : B.Waiting) {
    T->Time.acquire(B.Arrived);
    T->release();
  }
  B = {B.Round + 1, 0, 0, {}, {}};
  return true;
}

Expected<bool> NamedBarriers::advance(ArrayRef<Group> Warps) {
  const unsigned LiveWarps =
      count_if(Warps, [](const Group &Warp) { return !Warp.empty(); });
  bool Happened = false;
  for (const Group &Warp : Warps) {
    if (isReady(Warp)) {
      if (Error E = arrive(Warp))
        return E;
      Happened = true;
    }
    // A warp's exit can complete a barrier too.
    for (Barrier &B : Barriers) {
      Expected<bool> Opened = openIfComplete(B, LiveWarps);
      if (!Opened)
        return Opened;
      Happened |= *Opened;
    }
  }
  return Happened;
}

} // namespace convergent_unroll::check
