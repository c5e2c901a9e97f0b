//===- Driver.h - The CUDA driver, with LLVM's errors -----------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_UNROLL_TUNE_REPLAY_DRIVER_H
#define CONVERGENTUNROLL_UNROLL_TUNE_REPLAY_DRIVER_H

#include "llvm/Support/Error.h"
#include <cuda.h>
#include <cupti.h>

/// Returns from the function if the Error is one.
#define TRY(Expression)                                                        \
  do {                                                                         \
    if (llvm::Error Failure = toError(Expression))                             \
      return Failure;                                                          \
  } while (false)

namespace convergent_unroll::tune {

inline llvm::Error toError(llvm::Error Failure) { return Failure; }

inline llvm::Error toError(CUresult Result) {
  if (Result == CUDA_SUCCESS)
    return llvm::Error::success();
  const char *Text = "an unknown CUDA error";
  cuGetErrorString(Result, &Text);
  return llvm::createStringError(llvm::Twine(Text));
}

template <class Parameters>
const Parameters &getParameters(const CUpti_CallbackData &Call) {
  return *static_cast<const Parameters *>(Call.functionParams);
}

/// For a call that has returned.
inline bool hasSucceeded(const CUpti_CallbackData &Call) {
  return Call.functionReturnValue &&
         *static_cast<const CUresult *>(Call.functionReturnValue) ==
             CUDA_SUCCESS;
}

/// A range of device memory.
struct Region {
  CUdeviceptr Start = 0;
  size_t Bytes = 0;

  bool contains(CUdeviceptr Address) const { return Address - Start < Bytes; }
  CUdeviceptr getEnd() const { return Start + Bytes; }

  /// The allocation that \p Address is in; empty if there is none.
  static Region around(CUdeviceptr Address) {
    Region Whole;
    return cuMemGetAddressRange(&Whole.Start, &Whole.Bytes, Address) ? Region()
                                                                     : Whole;
  }
};

/// Device memory of the tuner's own.
class Buffer {
public:
  Buffer() = default;
  Buffer(Buffer &&Other) noexcept : Range(std::exchange(Other.Range, {})) {}
  Buffer &operator=(Buffer &&Other) noexcept {
    std::swap(Range, Other.Range);
    return *this;
  }
  ~Buffer() {
    if (Range.Start)
      cuMemFree(Range.Start);
  }

  static llvm::Expected<Buffer> allocate(size_t Bytes) {
    Buffer Result;
    Result.Range.Bytes = Bytes;
    if (cuMemAlloc(&Result.Range.Start, Bytes) != CUDA_SUCCESS)
      return llvm::createStringError("too little GPU memory is free");
    return Result;
  }
  /// Memory that restoring an earlier checkpoint leaves alone. The driver packs
  /// small allocations into blocks, with the program's own.
  static llvm::Expected<Buffer> allocateApart(size_t Bytes) {
    constexpr size_t BlockBytes = 2 << 20;
    return allocate((Bytes / BlockBytes + 1) * BlockBytes);
  }
  /// The copy is as long as \p Source, even if more had to be allocated.
  static llvm::Expected<Buffer> copy(const Region &Source,
                                     bool IsApart = false) {
    Buffer Result;
    TRY((IsApart ? allocateApart : allocate)(Source.Bytes).moveInto(Result));
    Result.Range.Bytes = Source.Bytes;
    TRY(cuMemcpyDtoD(Result->Start, Source.Start, Source.Bytes));
    return Result;
  }

  const Region &operator*() const { return Range; }
  const Region *operator->() const { return &Range; }

private:
  Region Range;
};

} // namespace convergent_unroll::tune

#endif
