//===- Races.cpp - Finds accesses that nothing orders ---------------------===//

#include "Races.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace convergent_unroll::check {

void History::countRelease(unsigned Thread) {
  if (Releases.size() <= Thread)
    Releases.resize(Thread + 1);
  ++Releases[Thread];
}

void History::join(const History &Other) {
  if (Releases.size() < Other.Releases.size())
    Releases.resize(Other.Releases.size());
  for (const std::size_t Thread : seq(Other.Releases.size()))
    Releases[Thread] = std::max(Releases[Thread], Other.Releases[Thread]);
}

bool RaceDetector::Access::happensBefore(const Clock &Now) const {
  if (Block != Now.Block)
    return false;
  if (Barriers < Now.Barriers)
    return true;
  return Thread == Now.Thread || Releases < Now.Past.get(Thread);
}

Error RaceDetector::check(SmallVectorImpl<Access> &Earlier, const Access &New,
                          const Clock &Who, bool IsWrite) {
  for (const Access &Old : Earlier) {
    if (!(Old.Bytes & New.Bytes) ||
        (isAtomic(Old.Order) && isAtomic(New.Order)))
      continue;
    if (Old.Order == Ordering::Invariant || New.Order == Ordering::Invariant)
      return undefined("memory is both written and loaded as invariant");
    if (!Old.happensBefore(Who))
      return undefined(formatv("data race with lane {0} of warp {1}, block {2}",
                               +Old.Lane, +Old.Warp, Old.Block));
  }
  // Whatever would race with an access that this write covers races with it.
  if (IsWrite && New.Order == Ordering::Plain)
    erase_if(Earlier,
             [&](const Access &Old) { return !(Old.Bytes & ~New.Bytes); });
  return Error::success();
}

Error RaceDetector::record(const Clock &Who, std::uint64_t Address,
                           unsigned Size, bool IsWrite, Ordering Order) {
  for (const std::uint64_t End = Address + Size; Address < End;) {
    const unsigned First = Address % WordSize;
    const unsigned Count =
        std::min<std::uint64_t>(WordSize - First, End - Address);
    const Access New{Who.Block,
                     Who.Barriers,
                     Who.Past.get(Who.Thread),
                     static_cast<std::uint16_t>(Who.Thread),
                     static_cast<std::uint8_t>(Who.Warp),
                     static_cast<std::uint8_t>(Who.Lane),
                     static_cast<std::uint8_t>(((1U << Count) - 1) << First),
                     Order};
    Word &Earlier = Words[Address / WordSize];
    if (Error E = check(Earlier.Writes, New, Who, IsWrite))
      return E;
    if (IsWrite)
      if (Error E = check(Earlier.Reads, New, Who, IsWrite))
        return E;
    (IsWrite ? Earlier.Writes : Earlier.Reads).push_back(New);
    Address += Count;
  }
  return Error::success();
}

void RaceDetector::forget(std::uint64_t Address, unsigned Size) {
  for (unsigned Offset = 0; Offset < Size; Offset += WordSize)
    Words.erase((Address + Offset) / WordSize);
}

} // namespace convergent_unroll::check
