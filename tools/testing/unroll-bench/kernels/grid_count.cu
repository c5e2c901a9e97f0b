// A grid-stride count of positive values, voted among the active lanes.
// Group: per-thread

#include <warp.cuh>

extern "C" __global__ void grid_count(const float *In, unsigned *Out,
                                      int Size) {
  unsigned Count = 0;
#pragma unroll 8
  for (int I = threadIndex(); I < Size; I += gridDim.x * blockDim.x) {
    float Value = In[I];
    unsigned Active = __activemask();
    unsigned Votes = __ballot_sync(Active, Value > 0);
    if (laneIndex() == __ffs(Active) - 1)
      Count += __popc(Votes);
  }
  Count = warpSum(Count);
  if (laneIndex() == 0)
    Out[warpIndex()] = Count;
}
