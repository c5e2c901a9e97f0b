//===- Memory.cpp - The objects that a launch can address -----------------===//

#include "Memory.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace convergent_unroll::check {

static unsigned getSize(const Scalar &Value) {
  return divideCeil(Value.Bits.getBitWidth(), 8);
}

void Contents::read(std::size_t Offset, Scalar &Value) const {
  const unsigned Size = getSize(Value);
  APInt Bits(Size * 8, 0);
  LoadIntFromMemory(Bits, &Bytes[Offset], Size);
  Value.Bits = Bits.trunc(Value.Bits.getBitWidth());
  Value.Poison = is_contained(ArrayRef(&Poison[Offset], Size), 1);
}

void Contents::write(std::size_t Offset, const Scalar &Value) {
  StoreIntToMemory(Value.Bits, &Bytes[Offset], getSize(Value));
  std::fill_n(&Poison[Offset], getSize(Value), Value.Poison);
}

Expected<std::uint64_t> Memory::allocate(const Twine &Name, Space Where,
                                         std::uint64_t Size) {
  if (Size > MaxObjectSize)
    return cannotRun(Name + " is larger than " + Twine(MaxObjectSize) +
                     " bytes");
  if (!isUInt<32>(getBase(Objects.size() + 1)))
    return cannotRun("the kernel has too many variables in memory");
  Objects.push_back({Name.str(), Where, Contents(Size)});
  return getBase(Objects.size());
}

Object *Memory::find(std::uint64_t Address) {
  const std::uint64_t Index = Address / RegionSize - 1;
  return Index < Objects.size() ? &Objects[Index] : nullptr;
}

bool Memory::inBounds(std::uint64_t From, std::uint64_t To) {
  const Object *Target = find(From);
  const std::uint64_t Base = getBase(From / RegionSize);
  return Target && std::max(From - Base, To - Base) <= Target->Data.size();
}

Expected<Place> Memory::access(const Clock &Who, const Request &What) {
  if (What.Pointer.Poison)
    return undefined("access through a poison pointer");
  const std::uint64_t Address = What.Pointer.get();
  if (!inBounds(Address, Address + What.Size))
    return undefined("access out of bounds");
  if (!isAligned(What.Alignment, Address))
    return undefined("misaligned access");

  Object &Target = *find(Address);
  const unsigned Region = Address / RegionSize;
  Place Result{&Target.Data, Address - getBase(Region)};
  if (Target.Where == Space::Private) {
    Result.Data = &PrivateCopies.try_emplace({Region, Who.Thread}, Target.Data)
                       .first->second;
  } else if (Target.Where == Space::Constant) {
    if (What.IsWrite)
      return undefined("store to constant memory");
  } else if (Error E = Races.record(Who, Address, What.Size, What.IsWrite,
                                    What.Order)) {
    return locate(std::move(E),
                  formatv(" on byte {0} of {1}", Result.Offset, Target.Name));
  }
  return Result;
}

void Memory::startBlock() {
  PrivateCopies.clear();
  for (auto [Index, Target] : enumerate(Objects)) {
    if (Target.Where != Space::Shared)
      continue;
    Target.Data = Contents(Target.Data.size());
    Races.forget(getBase(Index + 1), Target.Data.size());
  }
}

std::vector<Object> Memory::takeGlobalObjects() {
  erase_if(Objects, [](const Object &O) { return O.Where != Space::Global; });
  return std::move(Objects);
}

} // namespace convergent_unroll::check
