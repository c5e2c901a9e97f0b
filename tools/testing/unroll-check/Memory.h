//===- Memory.h - The objects that a launch can address ---------*- C++ -*-===//

#ifndef UNROLL_CHECK_MEMORY_H
#define UNROLL_CHECK_MEMORY_H

#include "Races.h"
#include "llvm/Support/Alignment.h"
#include <string>
#include <vector>

namespace convergent_unroll::check {

/// Memory's content. What was never written is poison.
struct Contents {
  std::vector<std::uint8_t> Bytes, Poison;

  explicit Contents(std::size_t Size = 0) : Bytes(Size), Poison(Size, 1) {}
  std::size_t size() const { return Bytes.size(); }
  /// Reads as many bits as \p Value has.
  void read(std::size_t Offset, Scalar &Value) const;
  void write(std::size_t Offset, const Scalar &Value);
};

enum class Space : std::uint8_t { Global, Constant, Shared, Private };

/// NVPTX, AMDGPU and SPIR agree on this one.
constexpr unsigned SharedAddressSpace = 3;

struct Object {
  std::string Name;
  Space Where;
  /// For a private object, what each thread's copy starts as.
  Contents Data;
};

struct Request {
  const Scalar &Pointer;
  unsigned Size;
  llvm::Align Alignment;
  bool IsWrite;
  Ordering Order = Ordering::Plain;
};

struct Place {
  Contents *Data;
  std::size_t Offset;
};

/// All address spaces share 32 bits of addresses, so casts change nothing.
/// Each object lies in the middle of a large region of its own.
class Memory {
public:
  static constexpr std::uint64_t MaxObjectSize = 1 << 21;

  /// Gives the new object's address.
  llvm::Expected<std::uint64_t> allocate(const llvm::Twine &Name, Space Where,
                                         std::uint64_t Size);
  /// The object whose region holds \p Address, if any.
  Object *find(std::uint64_t Address);
  /// Whether both addresses are in, or just past, the same object.
  bool inBounds(std::uint64_t From, std::uint64_t To);
  /// Checks and records an access.
  llvm::Expected<Place> access(const Clock &Who, const Request &What);
  /// Renews shared and private memory.
  void startBlock();

  std::vector<Object> takeGlobalObjects();

private:
  static constexpr std::uint64_t RegionSize = 2 * MaxObjectSize;
  static std::uint64_t getBase(std::size_t Region) {
    return Region * RegionSize + RegionSize / 4;
  }

  /// Object N is in region N + 1, which leaves null out.
  std::vector<Object> Objects;
  /// By region and thread.
  llvm::DenseMap<std::pair<unsigned, unsigned>, Contents> PrivateCopies;
  RaceDetector Races;
};

} // namespace convergent_unroll::check

#endif
