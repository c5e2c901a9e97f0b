//===- ThreadSignals.cpp - Flags, fences and mbarriers --------------------===//
//
// A release orders what its thread did before it, ahead of what another thread
// does after an acquire of the same address. A fence makes a release of each
// later atomic or volatile store, and an acquire of each earlier such load.
//
//===----------------------------------------------------------------------===//

#include "Thread.h"

using namespace llvm;

namespace convergent_unroll::check {

constexpr unsigned MbarrierSize = 8;
constexpr unsigned MaxArrivals = (1 << 20) - 1;

void Thread::fence() {
  Time.acquire(SeenSinceFence);
  Time.release(BeforeFence);
}

void Thread::sendFlag(std::uint64_t Address, Ordering Order) {
  History &Flag = Host.InBlock.Flags[Address];
  if (Order == Ordering::Synchronising)
    Time.release(Flag);
  else
    Flag.join(BeforeFence);
}

void Thread::receiveFlag(std::uint64_t Address, Ordering Order) {
  const History &Flag = Host.InBlock.Flags[Address];
  if (Order == Ordering::Synchronising)
    Time.acquire(Flag);
  else
    SeenSinceFence.join(Flag);

  // Reading a flag again, when nothing can have changed it, looks like waiting.
  if (std::exchange(SignalsSeen, Host.InBlock.Sent) != Host.InBlock.Sent)
    Polled.clear();
  if (!Polled.insert(Address).second)
    wait();
}

Error Thread::arrive(Mbarrier &Barrier) {
  const unsigned Count = Current->Operands.size() > 1 ? getOperand(1).get() : 1;
  if (Count == 0 || Count > Barrier.Pending)
    return undefined("more arrivals than the mbarrier expects");
  if (Current->Result.Count)
    getResult().set(Barrier.Phase);
  if (Current->Operation.Does == Action::MbarrierArriveAndDrop)
    Barrier.Expected -= Count;
  Time.release(Barrier.Arrived);
  Barrier.Pending -= Count;
  if (Barrier.Pending == 0) {
    ++Barrier.Phase;
    Barrier.Pending = Barrier.Expected;
    Barrier.Completed = Barrier.Arrived;
  }
  ++Host.InBlock.Sent;
  return Error::success();
}

void Thread::testPhase(const Mbarrier &Barrier) {
  const std::uint64_t Awaited = getOperand(1).get();
  const bool IsOver = Current->Operation.Does == Action::MbarrierTestParity
                          ? Barrier.Phase % 2 != Awaited % 2
                          : Barrier.Phase > Awaited;
  if (Current->Result.Count)
    getResult().set(IsOver);
  if (IsOver) {
    Time.acquire(Barrier.Completed);
    return;
  }
  wait();
  if (Current->Operation.Repeats)
    --Stack.back().Next;
}

Error Thread::useMbarrier() {
  if (any_of(gatherOperands(), [](const Scalar &S) { return S.Poison; }))
    return undefined("an operand of an mbarrier is poison");
  const Action Does = Current->Operation.Does;
  const bool Tests =
      Does == Action::MbarrierTest || Does == Action::MbarrierTestParity;
  const bool Renews =
      Does == Action::MbarrierInit || Does == Action::MbarrierInvalidate;
  Memory &Mem = Host.Code.Mem;
  if (Error E = Mem.access(Time, {getOperand(0), MbarrierSize,
                                  Align(MbarrierSize), /*IsWrite=*/!Tests,
                                  Renews ? Ordering::Plain : Ordering::Atomic})
                    .takeError())
    return E;
  const std::uint64_t Address = getOperand(0).get();
  if (Mem.find(Address)->Where != Space::Shared)
    return undefined("an mbarrier is not in shared memory");

  auto &Mbarriers = Host.InBlock.Mbarriers;
  if (Does == Action::MbarrierInit) {
    const unsigned Count = getOperand(1).get();
    if (Count == 0 || Count > MaxArrivals)
      return undefined("an mbarrier's count is out of range");
    Mbarriers[Address] = {Count, Count, 0, {}, {}};
    return Error::success();
  }
  const auto Found = Mbarriers.find(Address);
  if (Found == Mbarriers.end())
    return undefined("an mbarrier is not initialised");
  if (Does == Action::MbarrierInvalidate)
    Mbarriers.erase(Found);
  else if (Tests)
    testPhase(Found->second);
  else
    return arrive(Found->second);
  return Error::success();
}

} // namespace convergent_unroll::check
