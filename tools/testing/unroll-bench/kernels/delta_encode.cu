// Differences of neighbours: a shuffle and a streaming store.
// Group: uniform

#include <warp.cuh>

extern "C" __global__ void delta_encode(const unsigned *In, unsigned *Out,
                                        int Chunks) {
  size_t First = (size_t)warpIndex() * Chunks * 32 + laneIndex();
  unsigned Last = 0;
#pragma ivdep
#pragma unroll 8
  for (int Chunk = 0; Chunk < Chunks; ++Chunk) {
    unsigned Value = In[First + Chunk * 32];
    unsigned Before = __shfl_up_sync(FullMask, Value, 1);
    Out[First + Chunk * 32] = Value - (laneIndex() == 0 ? Last : Before);
    Last = __shfl_sync(FullMask, Value, 31);
  }
}
