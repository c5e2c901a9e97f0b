// The squared norm of a row of halves; the conversions are inline asm.
// Group: per-thread

#include <cuda_fp16.h>
#include <warp.cuh>

extern "C" __global__ void half_norm(const __half2 *In, float *Out, int Pairs) {
  const __half2 *Row = In + (size_t)warpIndex() * Pairs;
  float Sum = 0;
#pragma unroll 8
  for (int I = laneIndex(); I < Pairs; I += 32) {
    float2 Pair = __half22float2(Row[I]);
    Sum += Pair.x * Pair.x + Pair.y * Pair.y;
  }
  Sum = warpSum(Sum);
  if (laneIndex() == 0)
    Out[warpIndex()] = Sum;
}
