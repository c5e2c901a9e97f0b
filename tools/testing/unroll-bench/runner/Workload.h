// One kernel's arguments, and the outputs that it should produce from them.

#ifndef UNROLL_BENCH_WORKLOAD_H
#define UNROLL_BENCH_WORKLOAD_H

#include "Driver.h"
#include <cstdint>
#include <functional>
#include <map>
#include <vector>

namespace convergent_unroll {

constexpr int BlockSize = 256;

/// Calls \p Body on disjoint ranges that cover [0, Size), on all cores.
void forRanges(int Size, const std::function<void(int, int)> &Body);

template <typename Function> void parallelFor(int Size, Function Body) {
  forRanges(Size, [&](int Begin, int End) {
    for (int I = Begin; I < End; ++I)
      Body(I);
  });
}

/// Pinned memory that the workloads use in turn, so that no time goes on page
/// faults and staged copies.
struct Arena {
  char *Start;
  size_t Size;
};

class Workload {
public:
  Workload(int Blocks, int Trips, uint64_t Seed, Arena Memory)
      : Blocks(Blocks), Threads(Blocks * BlockSize), Warps(Threads / 32),
        Trips(Trips), Size(Threads * Trips), Seed(Seed), Memory(Memory) {}
  Workload(const Workload &) = delete;
  Workload &operator=(const Workload &) = delete;
  ~Workload();

  const int Blocks, Threads, Warps;
  /// The words of the main array: for each thread, and in all.
  const int Trips, Size;
  /// The bytes that the kernel has to read and write.
  double Traffic = 0;

  // Each of these adds the kernel's next argument.

  /// \p Make turns an index and 32 random bits into an element.
  template <typename Function> auto input(int Words, Function Make) {
    using Element = decltype(Make(0, 0U));
    static_assert(sizeof(Element) == 4);
    auto *Data = static_cast<Element *>(allocate(Words));
    uint64_t Stream = mix(Seed + Arguments.size());
    parallelFor(Words, [&](int I) {
      Data[I] = Make(I, static_cast<uint32_t>(mix(Stream + I)));
    });
    upload(Data, Words);
    return static_cast<const Element *>(Data);
  }
  const uint32_t *randomWords(int Words);
  /// Uniform in [-1, 1).
  const float *randomFloats(int Words);
  /// Two halves a word, of either sign and between 1/8 and 2.
  const uint32_t *randomHalves(int Words);
  /// Returns the expected values, for the reference to fill in. A word that it
  /// leaves alone must not be written by the kernel either.
  uint32_t *wordOutput(int Words);
  float *floatOutput(int Words, float Absolute, float Relative);
  void scalar(int Value) { Arguments.push_back(static_cast<uint32_t>(Value)); }

  std::vector<void *> argumentPointers();
  void poisonOutputs() const;
  /// Describes the first wrong output, if there is one.
  std::string findMismatch();

private:
  struct Output {
    CUdeviceptr Device;
    void *Expected, *Actual;
    int Words;
    float Absolute, Relative;
    bool matches(int Index) const;
  };

  static uint64_t mix(uint64_t Value) {
    Value *= 0x9e3779b97f4a7c15;
    Value = (Value ^ (Value >> 30)) * 0xbf58476d1ce4e5b9;
    Value = (Value ^ (Value >> 27)) * 0x94d049bb133111eb;
    return Value ^ (Value >> 31);
  }
  void *allocate(int Words);
  CUdeviceptr addBuffer(int Words);
  void upload(const void *Data, int Words);

  uint64_t Seed;
  Arena Memory;
  std::vector<uint64_t> Arguments;
  std::vector<CUdeviceptr> Buffers;
  std::vector<Output> Outputs;
};

/// The value of the half at \p Index of an array from randomHalves.
inline float halfAt(const uint32_t *Words, int Index) {
  uint32_t Bits = Words[Index / 2] >> (Index % 2 * 16);
  auto Scaled = static_cast<float>((1024 + (Bits & 1023)) << (Bits >> 10 & 15));
  return (Bits & 0x8000 ? -Scaled : Scaled) / (1 << 25);
}

/// By kernel name, a function that makes the arguments and runs a plain
/// sequential reference on each row.
using References = std::map<std::string, void (*)(Workload &)>;
References uniformReferences();
References perThreadReferences();

} // namespace convergent_unroll

#endif
