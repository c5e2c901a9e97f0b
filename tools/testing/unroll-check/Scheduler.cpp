//===- Scheduler.cpp - Decides which threads run an operation together ----===//
//
// Every thread runs until it exits, comes to a convergent operation or polls in
// vain. Then:
//
//  - An operation on named lanes runs once all live lanes of its mask wait at
//    such an operation with that mask, at whatever instruction.
//  - Otherwise the lanes that are furthest behind in a warp run theirs, since
//    nobody else can still come to it. This is maximal reconvergence: lanes
//    meet after a branch, at a loop's header in each iteration, and after the
//    loop.
//  - Otherwise warps arrive at named barriers, and threads that poll try again.
//  - Otherwise all live threads must wait at one barrier, in the same
//    iteration.
//
//===----------------------------------------------------------------------===//

#include "Scheduler.h"
#include "Collectives.h"
#include "NamedBarriers.h"
#include "llvm/ADT/Hashing.h"

using namespace llvm;

namespace convergent_unroll::check {

/// How often threads may poll while nothing happens, before it is a deadlock.
constexpr unsigned MaxIdleRounds = 1000;

static std::uint64_t getMask(const Thread &T) {
  return T.getStep().Operation.HasMask ? T.getOperand(0).get() : 0;
}

static bool namesLane(const Thread &T, const Thread &Other) {
  return (getMask(T) >> Other.Time.Lane & 1) != 0;
}

static bool haveSameQualifiers(const Thread &A, const Thread &B) {
  const Builtin &First = A.getStep().Operation;
  const Builtin &Second = B.getStep().Operation;
  return First.Meets == Second.Meets && First.Does == Second.Does &&
         getMask(A) == getMask(B);
}

/// The live lanes that \p T names, if they are all ready for it.
static Group findNamedLanes(const Thread &T, ArrayRef<Thread *> Warp) {
  Group Partners;
  for (Thread *Other : Warp) {
    if (!namesLane(T, *Other))
      continue;
    if (!haveSameQualifiers(T, *Other))
      return {};
    Partners.push_back(Other);
  }
  return Partners;
}

/// The lanes of \p Warp that can run their operation now, if any.
static Group findPartnersInWarp(ArrayRef<Thread *> Warp) {
  // A lane that waits for the same as the last one tried would fail as well.
  const Thread *Tried = nullptr;
  for (const Thread *T : Warp) {
    if (T->getStep().Operation.Meets != Meeting::ByMask ||
        (Tried && haveSameQualifiers(*T, *Tried)))
      continue;
    if (Group Partners = findNamedLanes(*T, Warp); !Partners.empty())
      return Partners;
    Tried = T;
  }

  const Thread &Last =
      **llvm::min_element(Warp, [](const Thread *A, const Thread *B) {
        return A->getPosition() < B->getPosition();
      });
  const Builtin &Operation = Last.getStep().Operation;
  if (Operation.Meets != Meeting::InWarp)
    return {};
  Group Partners(make_filter_range(Warp, [&](const Thread *T) {
    return T->getPosition() == Last.getPosition();
  }));
  if (!Operation.HasMask)
    return Partners;
  Group Named = findNamedLanes(Last, Warp);
  const bool Converged =
      all_of(Named, [&](Thread *T) { return is_contained(Partners, T); });
  return Converged ? Named : Group();
}

static Error runTogether(ArrayRef<Thread *> Partners, unsigned WarpSize,
                         std::vector<Trace> &Traces) {
  const Thread &First = *Partners.front();
  const Meeting Meets = First.getStep().Operation.Meets;
  std::uint64_t Who = 0;
  for (const Thread *T : Partners)
    Who = Meets == Meeting::InBlock ? std::uint64_t{hash_combine(Who, T->Index)}
                                    : Who | std::uint64_t{1} << T->Time.Lane;
  if (Error E = runCollective(Partners, WarpSize))
    return First.blame(std::move(E));
  for (Thread *T : Partners) {
    // An access may be made volatile, so only its results are compared.
    if (!T->getStep().Source->isVolatile())
      Traces[T->Index].push_back({T->getStep().Source, Meets, getMask(*T), Who,
                                  static_cast<unsigned>(Partners.size())});
    T->release();
  }
  return Error::success();
}

static Error checkBarrier(ArrayRef<Thread *> Live) {
  const Thread &First = *Live.front();
  for (const Thread *T : Live) {
    if (T->getStep().Operation.Meets != Meeting::InBlock)
      return T->blame(undefined("deadlock"));
    if (T->getPosition() != First.getPosition())
      return T->blame(undefined("thread " + Twine(First.Index) +
                                " waits at another barrier, or in another "
                                "iteration"));
  }
  return Error::success();
}

/// Runs a warp until it can do no more without the rest of the block.
static Error runWarp(Group &Warp, unsigned WarpSize,
                     std::vector<Trace> &Traces) {
  for (Group Ready = Warp; !Ready.empty();) {
    for (Thread *T : Ready)
      if (Error E = T->run())
        return E;
    erase_if(Warp, [](const Thread *T) { return T->hasExited(); });
    Ready = Warp.empty() ? Group() : findPartnersInWarp(Warp);
    if (!Ready.empty())
      if (Error E = runTogether(Ready, WarpSize, Traces))
        return E;
  }
  return Error::success();
}

Expected<std::vector<Trace>> runBlock(Machine &Host, const Routine &Kernel,
                                      ArrayRef<Scalar> Arguments,
                                      unsigned Block) {
  Host.Code.Mem.startBlock();
  Host.InBlock = Signals();
  const unsigned Count = getVolume(Host.Block);
  std::vector<Thread> Threads;
  Threads.reserve(Count);
  std::vector<Group> Warps(divideCeil(Count, Host.WarpSize));
  for (const unsigned Index : seq(Count))
    Warps[Index / Host.WarpSize].push_back(
        &Threads.emplace_back(Host, Kernel, Arguments, Block, Index));

  std::vector<Trace> Traces(Count);
  NamedBarriers Named(Host.WarpSize, Traces);
  unsigned IdleRounds = 0;
  while (true) {
    const std::uint64_t SignalsSent = Host.InBlock.Sent;
    Group Live;
    for (Group &Warp : Warps) {
      if (Error E = runWarp(Warp, Host.WarpSize, Traces))
        return E;
      append_range(Live, Warp);
    }
    if (Live.empty())
      return Traces;
    Expected<bool> Advanced = Named.advance(Warps);
    if (!Advanced)
      return Advanced.takeError();

    const Group Polling(
        make_filter_range(Live, std::mem_fn(&Thread::isPolling)));
    const bool IsIdle =
        !Polling.empty() && !*Advanced && SignalsSent == Host.InBlock.Sent;
    IdleRounds = IsIdle ? IdleRounds + 1 : 0;
    if (IdleRounds > MaxIdleRounds)
      return Polling.front()->blame(undefined("deadlock: no signal comes"));
    for (Thread *T : Polling)
      T->release();
    if (*Advanced || !Polling.empty())
      continue;

    if (Error E = checkBarrier(Live))
      return E;
    if (Error E = runTogether(Live, Host.WarpSize, Traces))
      return E;
  }
}

} // namespace convergent_unroll::check
