// A five-point stencil that walks down a strip, with two barriers a row.
// Group: uniform

#include <warp.cuh>

// In has one more row than Out at either end. Beyond its sides lies zero.
extern "C" __global__ void stencil(const float *In, float *Out, int Width,
                                   int Height) {
  __shared__ float Line[BlockSize + 2];
  int X = threadIndex(), T = threadIdx.x;
  float Above = In[X], Centre = In[Width + X];
#pragma unroll 4
  for (int Y = 0; Y < Height; ++Y) {
    const float *Here = In + (size_t)(Y + 1) * Width + X;
    float Below = Here[Width];
    Line[T + 1] = Centre;
    if (T == 0)
      Line[0] = X > 0 ? Here[-1] : 0;
    if (T == BlockSize - 1)
      Line[BlockSize + 1] = X + 1 < Width ? Here[1] : 0;
    __syncthreads();
    Out[(size_t)Y * Width + X] =
        Above + Below + Line[T] + Line[T + 2] - 4 * Centre;
    __syncthreads();
    Above = Centre;
    Centre = Below;
  }
}
