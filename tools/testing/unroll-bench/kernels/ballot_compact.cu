// Packs the positive values of a row, with a ballot a chunk.
// Group: uniform

#include <warp.cuh>

extern "C" __global__ void ballot_compact(const float *In, float *Out,
                                          unsigned *Counts, int Chunks) {
  size_t Row = (size_t)warpIndex() * Chunks * 32;
  int Lane = laneIndex();
  int Count = 0;
#pragma ivdep
#pragma unroll 8
  for (int Chunk = 0; Chunk < Chunks; ++Chunk) {
    float Value = In[Row + Chunk * 32 + Lane];
    unsigned Kept = __ballot_sync(FullMask, Value > 0);
    if (Value > 0)
      Out[Row + Count + __popc(Kept & ((1U << Lane) - 1))] = Value;
    Count += __popc(Kept);
  }
  if (Lane == 0)
    Counts[warpIndex()] = Count;
}
