//===- LaunchValues.h - What all launches share -----------------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_UNROLL_TUNE_SHARED_LAUNCHVALUES_H
#define CONVERGENTUNROLL_UNROLL_TUNE_SHARED_LAUNCHVALUES_H

#include "Channel.h"

namespace convergent_unroll::tune {

/// The bits that have stayed the same over the launches of one kernel.
class LaunchValues {
public:
  /// The bytes of a launch's Shape, and then those of each of its arguments.
  using Bytes = std::vector<std::string>;

  static Bytes getBytes(const Shape &S) {
    return {std::string(reinterpret_cast<const char *>(S.data()), sizeof S)};
  }

  /// Says whether \p Launch has shown anything new.
  bool add(const Bytes &Launch) {
    if (First.empty()) {
      First = Launch;
      for (const std::string &Item : First)
        Changed.emplace_back(Item.size(), 0);
      return true;
    }
    bool IsNew = false;
    for (size_t I = 0; I < First.size(); ++I) {
      // Nothing is known of an argument that could not be read.
      const bool IsRead =
          I < Launch.size() && Launch[I].size() == First[I].size();
      for (size_t At = 0; At < First[I].size(); ++At) {
        const char Bits = IsRead ? First[I][At] ^ Launch[I][At] : ~0;
        IsNew |= (Bits & ~Changed[I][At]) != 0;
        Changed[I][At] |= Bits;
      }
    }
    return IsNew;
  }

  struct Number {
    uint64_t First = 0;
    uint64_t ChangedBits = 0;
  };
  /// \p Index counts as in a Shape.
  std::optional<Number> getSize(size_t Index) const {
    return get(0, Index * sizeof(int64_t), sizeof(int64_t));
  }
  std::optional<Number> getArgument(size_t Index, size_t Offset,
                                    size_t Size) const {
    return get(Index + 1, Offset, Size);
  }

private:
  std::optional<Number> get(size_t Item, size_t Offset, size_t Size) const {
    if (Item >= First.size() || Offset + Size > First[Item].size())
      return std::nullopt;
    Number Result;
    for (size_t At = Offset + Size; At-- > Offset;) {
      Result.First = Result.First << 8 | uint8_t(First[Item][At]);
      Result.ChangedBits = Result.ChangedBits << 8 | uint8_t(Changed[Item][At]);
    }
    return Result;
  }

  Bytes First, Changed;
};

} // namespace convergent_unroll::tune

#endif
