// Programs that a careless replay or rebuild would harm, one for each macro.
// Each checks its own result. See hazards.test.
#include <atomic>
#include <cstdio>
#include <fcntl.h>
#include <thread>
#include <unistd.h>
#include <vector>

constexpr int n = 1 << 20, threads = 256;
constexpr float each = n / threads;

__global__ void rows(const float *in, float *out, int n) {
  float sum = 0;
  for (int i = threadIdx.x; i < n; i += blockDim.x)
    sum += in[i];
#if defined(CLUSTER)
  unsigned blocks;
  asm("mov.u32 %0, %%cluster_nctarank;" : "=r"(blocks));
  sum *= blocks;
#elif defined(UNSET_SHUFFLE)
  float ticket;
  if (threadIdx.x % 32 == 0)
    ticket = atomicAdd(out + 1024, 1);
  sum += __shfl_sync(~0U, ticket, 0) > 1000;
#endif
  if (blockIdx.x == 0)
    out[threadIdx.x] = sum;
}

static float *allocate(float value) {
  float *memory;
  cudaMalloc(&memory, n * sizeof(float));
  cudaMemcpy(memory, std::vector<float>(n, value).data(), n * sizeof(float),
             cudaMemcpyHostToDevice);
  return memory;
}

static float first(const float *memory) {
  float value = -1;
  cudaDeviceSynchronize();
  cudaMemcpy(&value, memory, sizeof value, cudaMemcpyDefault);
  return value;
}

static int verdict(double got, double wanted) {
  const bool isRight = got == wanted && !cudaGetLastError();
  std::puts(isRight ? "the result is right" : "FAILED");
  return !isRight;
}

/// Counts in the memory whose handle comes down, until a byte follows it.
static void countInAnotherProcess(int down, int up) {
  cudaIpcMemHandle_t handle;
  float *shared, count = 0;
  read(down, &handle, sizeof handle);
  cudaIpcOpenMemHandle((void **)&shared, handle,
                       cudaIpcMemLazyEnablePeerAccess);
  fcntl(down, F_SETFL, O_NONBLOCK);
  write(up, &count, sizeof count);
  for (char stop; read(down, &stop, 1) < 0; ++count, usleep(1000)) {
    const float next = first(shared) + 1;
    cudaMemcpy(shared, &next, sizeof next, cudaMemcpyHostToDevice);
  }
  cudaDeviceSynchronize();
  write(up, &count, sizeof count);
  _exit(0);
}

int main() {
#ifdef EXPORTED
  int down[2], up[2];
  if (pipe(down) || pipe(up))
    return 2;
  if (!fork()) {
    close(down[1]);
    countInAnotherProcess(down[0], up[1]);
  }
#endif
  float *in = allocate(1), *out = allocate(0);

#if defined(CAPTURED_ALLOCATION)
  cudaStream_t stream;
  cudaGraph_t graph;
  float *later;
  cudaStreamCreate(&stream);
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  cudaMallocAsync(&later, 64 << 20, stream);
  cudaStreamEndCapture(stream, &graph);
  rows<<<1, threads>>>(in, out, n);
  return verdict(first(out), each);
#elif defined(CLUSTER)
  cudaFuncSetAttribute(rows, cudaFuncAttributeRequiredClusterWidth, 2);
  cudaFuncSetAttribute(rows, cudaFuncAttributeRequiredClusterHeight, 1);
  cudaFuncSetAttribute(rows, cudaFuncAttributeRequiredClusterDepth, 1);
  rows<<<2, threads>>>(in, out, n);
  return verdict(first(out), 2 * each);
#elif defined(COOPERATIVE)
  // This launch is too short to be sampled, and needs every resident block.
  for (int i = 0; i < 50; ++i)
    rows<<<1, threads>>>(in, out, n);
  int multiprocessors, resident, few = threads;
  cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0);
  cudaDeviceGetAttribute(&resident, cudaDevAttrMaxThreadsPerMultiProcessor, 0);
  void *arguments[] = {&in, &out, &few};
  cudaLaunchCooperativeKernel(
      (void *)rows, resident / threads * multiprocessors, threads, arguments);
  return verdict(first(out), 1);
#elif defined(UNSET_SHUFFLE)
  rows<<<1, threads>>>(in, out, n);
  return verdict(first(out + 1024), threads / 32);
#elif defined(EXPORTED)
  float *shared = allocate(0), count;
  cudaIpcMemHandle_t handle;
  cudaIpcGetMemHandle(&handle, shared);
  write(down[1], &handle, sizeof handle);
  read(up[0], &count, sizeof count);
  rows<<<1, threads>>>(in, out, n);
  write(down[1], "s", 1);
  read(up[0], &count, sizeof count);
  return verdict(first(shared), count);
#elif defined(PINNED)
  volatile long *pinned;
  cudaMallocHost((void **)&pinned, sizeof(long));
  long count = *pinned = 0;
  std::atomic<bool> done{false};
  std::thread counter([&] {
    for (; !done; ++count, usleep(100))
      *pinned = *pinned + 1;
  });
  rows<<<1, threads>>>(in, out, n);
  done = true;
  counter.join();
  return verdict(*pinned, count);
#endif
}
