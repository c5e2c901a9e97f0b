//===- Races.h - Finds accesses that nothing orders -------------*- C++ -*-===//

#ifndef UNROLL_CHECK_RACES_H
#define UNROLL_CHECK_RACES_H

#include "Scalar.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallVector.h"
#include <array>

namespace convergent_unroll::check {

constexpr unsigned MaxWarpSize = 64;

/// A vector clock: for each thread of a block, how many releases of that thread
/// lie in the past.
class History {
public:
  unsigned get(unsigned Thread) const {
    return Thread < Releases.size() ? Releases[Thread] : 0;
  }
  void countRelease(unsigned Thread);
  void join(const History &Other);

private:
  llvm::SmallVector<unsigned, 0> Releases;
};

/// Who a thread is, and which accesses of other threads it is ordered after.
struct Clock {
  unsigned Block = 0;
  unsigned Thread = 0;
  unsigned Warp = 0;
  unsigned Lane = 0;
  /// The barriers of the whole block that the thread has passed.
  unsigned Barriers = 0;
  History Past = {};

  /// Adds all that the thread has done or seen to \p Signal.
  void release(History &Signal) {
    Past.countRelease(Thread);
    Signal.join(Past);
  }
  void acquire(const History &Signal) { Past.join(Signal); }
};

enum class Ordering : std::uint8_t {
  Plain,
  /// A load which promises that nobody writes the location, ever.
  Invariant,
  /// Relaxed or volatile: two of these do not race.
  Atomic,
  /// Atomic, and an acquire if it reads and a release if it writes.
  Synchronising,
};

inline Ordering getAtomicOrdering(bool Synchronises) {
  return Synchronises ? Ordering::Synchronising : Ordering::Atomic;
}

inline bool isAtomic(Ordering Order) { return Order >= Ordering::Atomic; }

/// A load that has wrongly crossed a barrier races with the store that the
/// barrier ordered, whichever of the two threads happens to run first.
class RaceDetector {
public:
  llvm::Error record(const Clock &Who, std::uint64_t Address, unsigned Size,
                     bool IsWrite, Ordering Order);
  /// Forgets the accesses to an object that is made anew.
  void forget(std::uint64_t Address, unsigned Size);

private:
  static constexpr unsigned WordSize = 4;

  struct Access {
    unsigned Block, Barriers, Releases;
    std::uint16_t Thread;
    std::uint8_t Warp, Lane;
    /// One bit for each byte of the word.
    std::uint8_t Bytes;
    Ordering Order;

    bool happensBefore(const Clock &Now) const;
  };
  struct Word {
    llvm::SmallVector<Access, 1> Reads, Writes;
  };

  static llvm::Error check(llvm::SmallVectorImpl<Access> &Earlier,
                           const Access &New, const Clock &Who, bool IsWrite);

  llvm::DenseMap<std::uint64_t, Word> Words;
};

} // namespace convergent_unroll::check

#endif
