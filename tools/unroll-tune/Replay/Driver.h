//===- Driver.h - The CUDA driver, with LLVM's errors -----------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_UNROLL_TUNE_REPLAY_DRIVER_H
#define CONVERGENTUNROLL_UNROLL_TUNE_REPLAY_DRIVER_H

#include "llvm/Support/Error.h"
#include <cuda.h>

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

/// A range of device memory.
struct Region {
  CUdeviceptr Start = 0;
  size_t Bytes = 0;

  bool contains(CUdeviceptr Address) const { return Address - Start < Bytes; }
};

/// A launch that the program is about to make.
struct Launch {
  CUfunction Function = nullptr;
  CUlaunchConfig Config = {};
  void **Parameters = nullptr;
  /// The other way to pass parameters, packed in one buffer.
  void **Extra = nullptr;
  bool IsCooperative = false;

  /// The threads of a block, and its bytes of dynamic shared memory.
  std::pair<int, size_t> getBlock() const {
    return {Config.blockDimX * Config.blockDimY * Config.blockDimZ,
            Config.sharedMemBytes};
  }
};

} // namespace convergent_unroll::tune

#endif
