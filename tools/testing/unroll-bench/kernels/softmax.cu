// Online softmax, one row to a warp, with a warp maximum a chunk.
// Group: uniform

#include <warp.cuh>

extern "C" __global__ void softmax(const float *__restrict__ In,
                                   float *__restrict__ Out, int Chunks) {
  size_t First = (size_t)warpIndex() * Chunks * 32 + laneIndex();
  float Max = -1e30F, Sum = 0;
#pragma unroll 4
  for (int Chunk = 0; Chunk < Chunks; ++Chunk) {
    float Value = In[First + Chunk * 32];
    float NewMax = fmaxf(Max, warpMax(Value));
    Sum = Sum * __expf(Max - NewMax) + __expf(Value - NewMax);
    Max = NewMax;
  }
  float Scale = 1 / warpSum(Sum);
#pragma unroll 4
  for (int Chunk = 0; Chunk < Chunks; ++Chunk)
    Out[First + Chunk * 32] = __expf(In[First + Chunk * 32] - Max) * Scale;
}
