// What several kernels share.

#pragma once

constexpr int BlockSize = 256;
constexpr unsigned FullMask = 0xffffffff;

__device__ inline int laneIndex() { return threadIdx.x % 32; }
__device__ inline int threadIndex() {
  return blockIdx.x * blockDim.x + threadIdx.x;
}
__device__ inline int warpIndex() { return threadIndex() / 32; }

template <typename T> __device__ inline T warpSum(T Value) {
  for (int Distance = 16; Distance > 0; Distance /= 2)
    Value += __shfl_xor_sync(FullMask, Value, Distance);
  return Value;
}

__device__ inline float warpMax(float Value) {
  for (int Distance = 16; Distance > 0; Distance /= 2)
    Value = fmaxf(Value, __shfl_xor_sync(FullMask, Value, Distance));
  return Value;
}

__device__ inline unsigned warpPrefixSum(unsigned Value) {
  for (int Distance = 1; Distance < 32; Distance *= 2) {
    unsigned Below = __shfl_up_sync(FullMask, Value, Distance);
    if (laneIndex() >= Distance)
      Value += Below;
  }
  return Value;
}
