#include "Workload.h"
#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstring>
#include <sstream>
#include <thread>

using namespace convergent_unroll;

/// Four of these make a NaN, which is close to no expected value.
static constexpr unsigned char Poison = 0xff;

static size_t bytes(int Words) { return sizeof(uint32_t) * Words; }

template <typename T> static T elementAt(const void *Array, int Index) {
  T Element;
  std::memcpy(&Element, static_cast<const char *>(Array) + bytes(Index), 4);
  return Element;
}

void convergent_unroll::forRanges(int Size,
                                  const std::function<void(int, int)> &Body) {
  int64_t Cores = std::clamp(std::thread::hardware_concurrency(), 1U, 32U);
  std::vector<std::thread> Workers(Cores);
  for (int64_t Core = 0; Core < Cores; ++Core)
    Workers[Core] = std::thread(Body, static_cast<int>(Size * Core / Cores),
                                static_cast<int>(Size * (Core + 1) / Cores));
  for (std::thread &Worker : Workers)
    Worker.join();
}

Workload::~Workload() {
  for (CUdeviceptr Buffer : Buffers)
    check(cuMemFree(Buffer), "free device memory");
}

void *Workload::allocate(int Words) {
  if (bytes(Words) > Memory.Size)
    fail("the workload is larger than the host memory set aside for it");
  void *Data = Memory.Start;
  Memory = {Memory.Start + bytes(Words), Memory.Size - bytes(Words)};
  return Data;
}

CUdeviceptr Workload::addBuffer(int Words) {
  CUdeviceptr Buffer = 0;
  check(cuMemAlloc(&Buffer, bytes(Words)), "allocate device memory");
  Buffers.push_back(Buffer);
  Arguments.push_back(Buffer);
  Traffic += static_cast<double>(bytes(Words));
  return Buffer;
}

void Workload::upload(const void *Data, int Words) {
  check(cuMemcpyHtoD(addBuffer(Words), Data, bytes(Words)), "copy an input");
}

const uint32_t *Workload::randomWords(int Words) {
  return input(Words, [](int, uint32_t Bits) { return Bits; });
}

const float *Workload::randomFloats(int Words) {
  return input(Words, [](int, uint32_t Bits) {
    return static_cast<float>(Bits >> 8) / (1 << 23) - 1;
  });
}

const uint32_t *Workload::randomHalves(int Words) {
  return input(Words, [](int, uint32_t Bits) {
    return (Bits & 0x8fff8fffU) | 0x30003000U;
  });
}

float *Workload::floatOutput(int Words, float Absolute, float Relative) {
  auto *Expected = static_cast<char *>(allocate(Words));
  forRanges(Words, [&](int Begin, int End) {
    std::memset(Expected + bytes(Begin), Poison, bytes(End - Begin));
  });
  Outputs.push_back(
      {addBuffer(Words), Expected, allocate(Words), Words, Absolute, Relative});
  return static_cast<float *>(Outputs.back().Expected);
}

uint32_t *Workload::wordOutput(int Words) {
  floatOutput(Words, 0, 0);
  return static_cast<uint32_t *>(Outputs.back().Expected);
}

std::vector<void *> Workload::argumentPointers() {
  // A scalar is the low half of its slot: CUDA's hosts are little-endian.
  std::vector<void *> Pointers;
  Pointers.reserve(Arguments.size());
  for (uint64_t &Argument : Arguments)
    Pointers.push_back(&Argument);
  return Pointers;
}

void Workload::poisonOutputs() const {
  for (const Output &Out : Outputs)
    check(cuMemsetD8(Out.Device, Poison, bytes(Out.Words)), "poison an output");
}

bool Workload::Output::matches(int Index) const {
  if (elementAt<uint32_t>(Expected, Index) ==
      elementAt<uint32_t>(Actual, Index))
    return true;
  auto Wanted = elementAt<float>(Expected, Index);
  return std::abs(elementAt<float>(Actual, Index) - Wanted) <
         Absolute + Relative * std::abs(Wanted);
}

std::string Workload::findMismatch() {
  for (const Output &Out : Outputs) {
    check(cuMemcpyDtoH(Out.Actual, Out.Device, bytes(Out.Words)),
          "copy an output");
    std::atomic<bool> Correct = true;
    forRanges(Out.Words, [&](int Begin, int End) {
      while (Begin < End && Out.matches(Begin))
        ++Begin;
      if (Begin < End)
        Correct = false;
    });
    if (Correct)
      continue;
    int Index = 0;
    while (Out.matches(Index))
      ++Index;
    std::ostringstream Text;
    Text << "element " << Index << " is ";
    if (Out.Absolute + Out.Relative > 0)
      Text << elementAt<float>(Out.Actual, Index) << ", not "
           << elementAt<float>(Out.Expected, Index);
    else
      Text << std::hex << "0x" << elementAt<uint32_t>(Out.Actual, Index)
           << ", not 0x" << elementAt<uint32_t>(Out.Expected, Index);
    return Text.str();
  }
  return "";
}
