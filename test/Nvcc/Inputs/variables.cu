// Kernels that share each kind of variable with the host and with one another.
// The program checks its own results.
#include <cassert>
#include <cstdio>

__device__ int plain;
static __device__ int hidden;
// A name that is also an instruction's.
__device__ int ret;
namespace {
__device__ int anonymous;
}
namespace outer {
static __constant__ int table[3] = {1, 2, 3};
}
__managed__ int managed;
__device__ const int primes[4] = {2, 3, 5, 7};

__device__ __noinline__ int exchange(int value) {
  __shared__ int slots[32];
  static int calls;
  slots[threadIdx.x] = value;
  __syncthreads();
  return slots[threadIdx.x ^ 1] + (threadIdx.x == 0 ? calls++ : 0);
}

static __global__ void __launch_bounds__(32) reads(int *out, int one) {
  extern __shared__ int dynamic[];
  assert(one == 1);
  dynamic[threadIdx.x] = exchange(threadIdx.x);
  __syncthreads();
  if (threadIdx.x == 0) {
    *out = dynamic[one - 1] + plain + hidden + ret + anonymous +
           outer::table[1] + managed + primes[one];
    printf("the kernel prints %d\n", *out);
  }
}

namespace {
template <int N> __global__ void writes(cudaTextureObject_t texture) {
  anonymous = N + tex1Dfetch<int>(texture, 0) + exchange(0);
}
} // namespace

template <class F> __global__ void apply(F f) { f(); }

int main() {
  const int values[] = {10, 100, 1000, 10000};
  int *out, result[3] = {};
  cudaMalloc(&out, sizeof result);
  cudaMemcpy(out, &values[3], sizeof(int), cudaMemcpyHostToDevice);
  cudaMemcpyToSymbol(plain, &values[0], sizeof(int));
  cudaMemcpyToSymbol(ret, &values[0], sizeof(int));
#ifndef __CUDA_ARCH__
  cudaMemcpyToSymbol(hidden, &values[1], sizeof(int));
  cudaMemcpyToSymbol(outer::table, &values[2], sizeof(int), sizeof(int));
#endif
  managed = 100000;

  cudaResourceDesc resource = {cudaResourceTypeLinear};
  resource.res.linear = {out, cudaCreateChannelDesc<int>(), sizeof(int)};
  const cudaTextureDesc description = {};
  cudaTextureObject_t texture;
  cudaCreateTextureObject(&texture, &resource, &description, nullptr);
  writes<20><<<1, 32>>>(texture);
  reads<<<1, 32, 32 * sizeof(int)>>>(out, 1);
  char small = 7;
  apply<<<1, 1>>>([=] __device__() { out[1] = small; });
  apply<<<1, 1>>>([=] __host__ __device__() { out[2] = small + 1; });
  cudaMemcpy(result, out, sizeof result, cudaMemcpyDeviceToHost);

  const bool isRight = result[0] == 111145 && result[1] == 7 && result[2] == 8;
  std::puts(isRight && !cudaGetLastError() ? "all results are right"
                                           : "FAILED");
  return !isRight;
}
