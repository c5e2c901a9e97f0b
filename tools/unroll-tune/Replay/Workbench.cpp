//===- Workbench.cpp - Hashes and times on the GPU ------------------------===//

#include "Workbench.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"
#include <cmath>

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::tune;

/// Some 150 microseconds, in which the host makes three calls.
static constexpr long long DelayCycles = 300000;

Workbench::~Workbench() {
  if (Stop) {
    cuEventDestroy(Start);
    cuEventDestroy(Stop);
  }
  if (Module)
    cuModuleUnload(Module);
}

Error Workbench::load(const std::string &PTXPath) {
  CUdevice Device = 0;
  TRY(cuCtxGetDevice(&Device));
  TRY(cuDeviceGetAttribute(&Multiprocessors,
                           CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, Device));
  TRY(cuDeviceGetAttribute(&CacheBytes, CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE,
                           Device));
  TRY(cuModuleLoad(&Module, PTXPath.c_str()));
  TRY(cuModuleGetFunction(&Hash, Module, "hash"));
  TRY(cuModuleGetFunction(&Compare, Module, "compare"));
  TRY(cuModuleGetFunction(&Enclose, Module, "enclose"));
  TRY(cuModuleGetFunction(&Delay, Module, "delay"));
  TRY(cuEventCreate(&Start, CU_EVENT_DEFAULT));
  return toError(cuEventCreate(&Stop, CU_EVENT_DEFAULT));
}

Error Workbench::allocate() {
  return Buffer::allocateApart(3 * size_t(CacheBytes)).moveInto(Scratch);
}

CUresult Workbench::sweep(CUfunction Kernel, size_t Bytes,
                          void **Parameters) const {
  constexpr unsigned Threads = 512;
  const unsigned Blocks = std::min<size_t>(divideCeil(Bytes, 64 * Threads),
                                           4 * size_t(Multiprocessors));
  return cuLaunchKernel(Kernel, Blocks, 1, 1, Threads, 1, 1, 0, nullptr,
                        Parameters, nullptr);
}

CUresult Workbench::addHash(Region R, CUdeviceptr Result) const {
  void *Parameters[] = {&R.Start, &R.Bytes, &Result};
  return sweep(Hash, R.Bytes, Parameters);
}

Expected<Distance> Workbench::compare(const Region &A, const Region &B,
                                      unsigned NumberBytes) {
  if (A.Start % NumberBytes || A.Bytes % NumberBytes)
    return Distance{INFINITY, INFINITY};
  Word Arguments[] = {A.Start, B.Start, A.Bytes / NumberBytes, NumberBytes,
                      Scratch->Start};
  auto Parameters = to_vector_of<void *>(make_pointer_range(Arguments));
  Distance Result;
  TRY(cuMemsetD8(Scratch->Start, 0, sizeof Result));
  TRY(sweep(Compare, A.Bytes, Parameters.data()));
  TRY(cuMemcpyDtoH(&Result, Scratch->Start, sizeof Result));
  return Result;
}

Error Workbench::enclose(const Region &Numbers, const Region &Lowest,
                         const Region &Highest, unsigned NumberBytes) {
  Word Arguments[] = {Numbers.Start, Lowest.Start, Highest.Start,
                      Numbers.Bytes / NumberBytes, NumberBytes};
  auto Parameters = to_vector_of<void *>(make_pointer_range(Arguments));
  return toError(sweep(Enclose, Numbers.Bytes, Parameters.data()));
}

Expected<std::vector<Word>> Workbench::hash(ArrayRef<Region> Regions) {
  std::vector<Word> Hashes(Regions.size());
  const size_t Bytes = Hashes.size() * sizeof(Word);
  if (!Bytes)
    return Hashes;
  TRY(cuMemsetD8(Scratch->Start, 0, Bytes));
  for (const auto [Index, R] : enumerate(Regions))
    if (R.Bytes)
      TRY(addHash(R, Scratch->Start + Index * sizeof(Word)));
  TRY(cuMemcpyDtoH(Hashes.data(), Scratch->Start, Bytes));
  return Hashes;
}

Error Workbench::setCache(std::vector<Region> Warm) {
  // Reading leaves no dirty lines for the timed kernel to write back.
  TRY(addHash(*Scratch, Scratch->Start));
  stable_sort(
      Warm, [](const Region &A, const Region &B) { return A.Bytes < B.Bytes; });
  size_t Bytes = 0;
  for (const Region &R : Warm) {
    Bytes += R.Bytes;
    if (Bytes <= size_t(CacheBytes))
      TRY(addHash(R, Scratch->Start));
  }
  return Error::success();
}

Expected<double> Workbench::time(function_ref<CUresult()> Enqueue) {
  long long Cycles = DelayCycles;
  void *Parameters[] = {&Cycles};
  TRY(cuLaunchKernel(Delay, 1, 1, 1, 1, 1, 1, 0, nullptr, Parameters, nullptr));
  TRY(cuEventRecord(Start, nullptr));
  TRY(Enqueue());
  TRY(cuEventRecord(Stop, nullptr));
  TRY(cuCtxSynchronize());
  float Milliseconds = 0;
  TRY(cuEventElapsedTime(&Milliseconds, Start, Stop));
  return 1000.0 * Milliseconds;
}
