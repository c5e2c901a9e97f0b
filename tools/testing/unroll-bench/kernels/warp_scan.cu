// Prefix sums of a row, one row to a warp.
// Group: uniform

#include <warp.cuh>

extern "C" __global__ void warp_scan(const unsigned *__restrict__ In,
                                     unsigned *__restrict__ Out, int Columns) {
  size_t First = (size_t)warpIndex() * Columns + laneIndex();
  unsigned Carry = 0;
#pragma unroll 8
  for (int Column = 0; Column < Columns; Column += 32) {
    unsigned Sum = warpPrefixSum(In[First + Column]);
    Out[First + Column] = Carry + Sum;
    Carry += __shfl_sync(FullMask, Sum, 31);
  }
}
