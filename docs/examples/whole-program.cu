// A complete CUDA program that checks its own result. Each thread adds up what
// its neighbour read, row by row, through shared memory.
//
//   clang++-22 --config=build/convergent-unroll.cfg -O3 --offload-arch=sm_90 \
//     docs/examples/whole-program.cu -L/usr/local/cuda/lib64 -lcudart_static

#include <cstdio>
#include <cstdlib>

constexpr int Threads = 256;
constexpr int MaxRows = 1021;

__global__ void sumNeighbors(const unsigned *In, unsigned *Out, int Rows) {
  __shared__ unsigned Row[Threads];
  unsigned Sum = 0;
#pragma unroll 4
  for (int I = 0; I < Rows; ++I) {
    Row[threadIdx.x] = In[I * Threads + threadIdx.x];
    __syncthreads();
    Sum = Sum * 3 + Row[(threadIdx.x + 33) % Threads];
    __syncthreads();
  }
  Out[threadIdx.x] = Sum;
}

static void check(cudaError_t Status) {
  if (Status == cudaSuccess)
    return;
  std::fprintf(stderr, "error: %s\n", cudaGetErrorString(Status));
  std::exit(EXIT_FAILURE);
}

int main() {
  unsigned *In, *Out;
  check(cudaMallocManaged(&In, MaxRows * Threads * sizeof(unsigned)));
  check(cudaMallocManaged(&Out, Threads * sizeof(unsigned)));
  for (int I = 0; I < MaxRows * Threads; ++I)
    In[I] = I * 2654435761U;

  // Every length of remainder, with and without a trip of the main loop.
  const int RowCounts[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, MaxRows};
  int Wrong = 0;
  for (int Rows : RowCounts) {
    sumNeighbors<<<1, Threads>>>(In, Out, Rows);
    check(cudaGetLastError());
    check(cudaDeviceSynchronize());
    for (int Thread = 0; Thread < Threads; ++Thread) {
      unsigned Sum = 0;
      for (int I = 0; I < Rows; ++I)
        Sum = Sum * 3 + In[I * Threads + (Thread + 33) % Threads];
      Wrong += Out[Thread] != Sum;
    }
  }
  std::printf("%d wrong results\n", Wrong);
  return Wrong ? EXIT_FAILURE : EXIT_SUCCESS;
}
