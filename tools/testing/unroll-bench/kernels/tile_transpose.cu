// A grid-stride transpose of 16x16 tiles, with two barriers a tile.
// Group: per-thread

#include <warp.cuh>

extern "C" __global__ void tile_transpose(const float *__restrict__ In,
                                          float *__restrict__ Out, int Size) {
  __shared__ float Tile[16][17];
  int X = threadIdx.x % 16, Y = threadIdx.x / 16;
#pragma unroll 4
  for (int I = threadIndex(); I < Size; I += gridDim.x * blockDim.x) {
    Tile[Y][X] = In[I];
    __syncthreads();
    Out[I] = Tile[X][Y];
    __syncthreads();
  }
}
