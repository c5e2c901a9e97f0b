//===- Workbench.cpp - Hashes and times on the GPU ------------------------===//

#include "Workbench.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::tune;

/// The driver packs smaller allocations into blocks, with the program's own.
static constexpr size_t BlockBytes = 2 << 20;
/// Some 150 microseconds, in which the host makes three calls.
static constexpr long long DelayCycles = 300000;

Workbench::~Workbench() {
  release();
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
  TRY(cuModuleGetFunction(&Delay, Module, "delay"));
  TRY(cuEventCreate(&Start, CU_EVENT_DEFAULT));
  return toError(cuEventCreate(&Stop, CU_EVENT_DEFAULT));
}

Error Workbench::allocate() {
  Scratch.Bytes =
      alignTo(std::max<size_t>(3 * size_t(CacheBytes), 1), BlockBytes);
  if (cuMemAlloc(&Scratch.Start, Scratch.Bytes) != CUDA_SUCCESS)
    return createStringError("too little GPU memory is free");
  return Error::success();
}

void Workbench::release() {
  if (Scratch.Start)
    cuMemFree(std::exchange(Scratch.Start, 0));
}

CUresult Workbench::sweep(CUfunction Kernel, const Region &R,
                          CUdeviceptr Result) const {
  constexpr unsigned Threads = 512;
  const unsigned Blocks = std::min<size_t>(divideCeil(R.Bytes, 64 * Threads),
                                           4 * size_t(Multiprocessors));
  Region Range = R;
  void *Parameters[] = {&Range.Start, &Range.Bytes, &Result};
  return cuLaunchKernel(Kernel, Blocks, 1, 1, Threads, 1, 1, 0, nullptr,
                        Parameters, nullptr);
}

Expected<std::vector<Word>> Workbench::hash(ArrayRef<Region> Regions) {
  std::vector<Word> Hashes(Regions.size());
  const size_t Bytes = Hashes.size() * sizeof(Word);
  if (!Bytes)
    return Hashes;
  TRY(cuMemsetD8(Scratch.Start, 0, Bytes));
  for (const auto [Index, R] : enumerate(Regions))
    if (R.Bytes)
      TRY(sweep(Hash, R, Scratch.Start + Index * sizeof(Word)));
  TRY(cuMemcpyDtoH(Hashes.data(), Scratch.Start, Bytes));
  return Hashes;
}

Error Workbench::setCache(std::vector<Region> Warm) {
  // Reading leaves no dirty lines for the timed kernel to write back.
  TRY(sweep(Hash, Scratch, Scratch.Start));
  stable_sort(
      Warm, [](const Region &A, const Region &B) { return A.Bytes < B.Bytes; });
  size_t Bytes = 0;
  for (const Region &R : Warm) {
    Bytes += R.Bytes;
    if (Bytes <= size_t(CacheBytes))
      TRY(sweep(Hash, R, Scratch.Start));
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
