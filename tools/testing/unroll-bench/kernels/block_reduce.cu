// The total log energy of 256-sample frames, with a block sum a frame.
// Group: uniform

#include <warp.cuh>

extern "C" __global__ void block_reduce(const float *In, float *Out,
                                        int Frames) {
  __shared__ float Totals[BlockSize / 32];
  const float *Signal = In + (size_t)blockIdx.x * Frames * BlockSize;
  float Level = 0;
#pragma unroll 8
  for (int Frame = 0; Frame < Frames; ++Frame) {
    float Sample = Signal[Frame * BlockSize + threadIdx.x];
    float Sum = warpSum(Sample * Sample);
    if (laneIndex() == 0)
      Totals[threadIdx.x / 32] = Sum;
    __syncthreads();
    float Energy = 0;
    for (float Total : Totals)
      Energy += Total;
    Level += __logf(Energy);
    __syncthreads();
  }
  if (threadIdx.x == 0)
    Out[blockIdx.x] = Level;
}
