// Centres rows of at most 512 values in a register array: bare pragma, break.
// Group: per-thread

#include <warp.cuh>

extern "C" __global__ void short_rows(const float *__restrict__ In,
                                      float *__restrict__ Out, int Rows,
                                      int Chunks) {
  constexpr int MaxChunks = 16;
  for (int Row = warpIndex(); Row < Rows; Row += gridDim.x * blockDim.x / 32) {
    size_t First = (size_t)Row * Chunks * 32 + laneIndex();
    float Values[MaxChunks];
    float Sum = 0;
#pragma unroll
    for (int Chunk = 0; Chunk < MaxChunks; ++Chunk) {
      if (Chunk >= Chunks)
        break;
      Values[Chunk] = In[First + Chunk * 32];
      Sum += Values[Chunk];
    }
    float Mean = warpSum(Sum) / (Chunks * 32);
#pragma unroll
    for (int Chunk = 0; Chunk < MaxChunks; ++Chunk) {
      if (Chunk >= Chunks)
        break;
      Out[First + Chunk * 32] = Values[Chunk] - Mean;
    }
  }
}
