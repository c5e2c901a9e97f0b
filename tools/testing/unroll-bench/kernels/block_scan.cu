// Prefix sums of a row, one row to a block, with two barriers a chunk.
// Group: uniform

#include <warp.cuh>

extern "C" __global__ void block_scan(const unsigned *__restrict__ In,
                                      unsigned *__restrict__ Out, int Columns) {
  __shared__ unsigned Totals[BlockSize / 32];
  size_t First = (size_t)blockIdx.x * Columns + threadIdx.x;
  int Warp = threadIdx.x / 32;
  unsigned Carry = 0;
#pragma unroll 4
  for (int Column = 0; Column < Columns; Column += BlockSize) {
    unsigned Sum = warpPrefixSum(In[First + Column]);
    if (laneIndex() == 31)
      Totals[Warp] = Sum;
    __syncthreads();
    Sum += Carry;
    for (int Other = 0; Other < BlockSize / 32; ++Other) {
      Sum += Other < Warp ? Totals[Other] : 0;
      Carry += Totals[Other];
    }
    Out[First + Column] = Sum;
    __syncthreads();
  }
}
