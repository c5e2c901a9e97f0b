// A grid-stride look-up of 32-value rows. Nothing in the loop is convergent.
// Group: per-thread

#include <warp.cuh>

extern "C" __global__ void gather(const int *Rows, const float *Table,
                                  float *Out, int Size) {
#pragma ivdep
#pragma unroll 8
  for (int I = threadIndex(); I < Size; I += gridDim.x * blockDim.x)
    Out[I] = Table[(size_t)Rows[I / 32] * 32 + I % 32];
}
