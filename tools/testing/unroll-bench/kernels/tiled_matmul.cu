// A tall matrix times 16 columns, through 16x16 tiles in shared memory.
// Group: uniform

#include <warp.cuh>

extern "C" __global__ void tiled_matmul(const float *__restrict__ A,
                                        const float *__restrict__ B,
                                        float *__restrict__ C, int Depth) {
  __shared__ float TileA[16][16], TileB[16][16];
  int X = threadIdx.x % 16, Y = threadIdx.x / 16;
  size_t Row = blockIdx.x * 16 + Y;
  float Sum = 0;
#pragma unroll 4
  for (int K = 0; K < Depth; K += 16) {
    TileA[Y][X] = A[Row * Depth + K + X];
    TileB[Y][X] = B[(K + Y) * 16 + X];
    __syncthreads();
    for (int I = 0; I < 16; ++I)
      Sum += TileA[Y][I] * TileB[I][X];
    __syncthreads();
  }
  C[Row * 16 + X] = Sum;
}
