// Each kernel meets one difficulty of replaying. The program checks its own
// results, so it fails if a replay leaves a trace. See on-a-card.test.
#include <atomic>
#include <cstdio>
#include <thread>

#define EACH(i) for (int i = threadIdx.x; i < n; i += blockDim.x)
#define SUM(in)                                                                \
  float sum = 0;                                                               \
  EACH(i) sum += in[i];

__constant__ float factor;
namespace hidden {
static __device__ int calls;
}

__global__ void in_place(const float *in, float *out, int n) {
  SUM(in) out[threadIdx.x] += sum;
}
static __global__ void variables(const float *in, float *out, int n) {
  SUM(in)
  out[threadIdx.x] += sum * factor + hidden::calls;
  __syncthreads();
  if (threadIdx.x == 0)
    ++hidden::calls;
}
namespace {
__global__ void prints(const float *in, float *out, int n) {
  SUM(in)
  if (threadIdx.x == 0)
    printf("the kernel prints %g\n", sum);
}
} // namespace
__global__ void large_stack(const float *in, float *out, int n) {
  float bins[2000] = {};
  EACH(i) bins[int(in[i]) + i % 1999] += 1;
  for (int i = 0; i < 2000; ++i)
    out[threadIdx.x] += bins[(i + n) % 2000];
}
__global__ void large_shared(const float *in, float *out, int n) {
  extern __shared__ float tile[];
  SUM(in)
  tile[20000 + threadIdx.x] = sum;
  __syncthreads();
  out[threadIdx.x] += tile[20000 + (threadIdx.x ^ 1)];
}
__global__ void float_atomics(const float *in, float *out, int n) {
  SUM(in)
  atomicAdd(out, sum * 1.37e-3f * (blockIdx.x + 1) / (threadIdx.x + 1));
}
// The compilers fuse different ones of the two products.
__global__ void fuses(const float *in, float *out, int n) {
  float sum = 0;
  EACH(i) {
    const float a = in[i] * 1.1f + i, b = a * 0.3f, c = a * 0.7f;
    sum += (b + c) * (b - c);
  }
  out[threadIdx.x] = sum;
}
__global__ void reads_clock(const float *in, long long *out, int n) {
  SUM(in) out[threadIdx.x] = clock64() + sum;
}
template <int Kind> __global__ void memory(const float *in, float *out, int n) {
  SUM(in) out[threadIdx.x] += sum;
}
enum {
  Managed,
  Host,
  Pool,
  Graph,
  Late,
  Cooperative,
  Shapes,
  Threads,
  Beside,
  Child
};
// It counts its launches, so that one too many shows.
__device__ int fills;
__global__ void fill(float *to) {
  to[blockIdx.x * blockDim.x + threadIdx.x] += fills + 1;
}
__global__ void note_fill() { ++fills; }
__global__ void count(int *counter) { ++*counter; }

constexpr int n = 1 << 20, threads = 256;
constexpr float each = n / threads;
static int failures;

static void expect(const char *name, float *out, float wanted) {
  float got = -1;
  cudaDeviceSynchronize();
  cudaMemcpy(&got, out, sizeof got, cudaMemcpyDefault);
  if (got != wanted)
    failures += std::printf("FAILED %s: %g, not %g\n", name, got, wanted);
  cudaMemset(out, 0, threads * sizeof(float));
  cudaDeviceSynchronize();
}

int main() {
  static float ones[n];
  for (float &one : ones)
    one = 1;
  const float three = 3;
  float *in, *out, *other;
  cudaMalloc(&in, sizeof ones);
  cudaMalloc(&out, threads * sizeof(long long));
  cudaMemcpy(in, ones, sizeof ones, cudaMemcpyHostToDevice);
  cudaMemcpyToSymbol(factor, &three, sizeof three);
  cudaMemset(out, 0, threads * sizeof(float));

  for (int i = 0; i < 3; ++i)
    in_place<<<1, threads>>>(in, out, n);
  expect("in_place", out, 3 * each);
  for (int i = 0; i < 3; ++i)
    variables<<<1, threads>>>(in, out, n);
  expect("variables", out, 9 * each + 3);
  prints<<<1, threads>>>(in, out, n);
  large_stack<<<1, threads>>>(in, out, n);
  expect("large_stack", out, each);
  cudaFuncSetAttribute(large_shared,
                       cudaFuncAttributeMaxDynamicSharedMemorySize, 90000);
  large_shared<<<1, threads, 90000>>>(in, out, n);
  expect("large_shared", out, each);
  float_atomics<<<100, threads>>>(in, out, n);
  fuses<<<1, threads>>>(in, out, n);
  reads_clock<<<1, threads>>>(in, (long long *)out, n);
  cudaMemset(out, 0, threads * sizeof(float));

  cudaMallocManaged(&other, threads * sizeof(float));
  cudaMemset(other, 0, threads * sizeof(float));
  memory<Managed><<<1, threads>>>(in, other, n);
  expect("managed", other, each);
  cudaFree(other);
  cudaMallocHost(&other, threads * sizeof(float));
  other[0] = 0;
  memory<Host><<<1, threads>>>(in, other, n);
  expect("host", other, each);

  cudaStream_t stream;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  cudaMallocAsync(&other, threads * sizeof(float), stream);
  cudaMemsetAsync(other, 0, threads * sizeof(float), stream);
  memory<Pool><<<1, threads, 0, stream>>>(in, other, n);
  expect("pool", other, each);

  // The kernel's input is made by earlier nodes of its graph.
  cudaGraph_t graph;
  cudaGraphExec_t runnable;
  float *made;
  cudaMalloc(&made, sizeof ones);
  const auto capture = [&](int size) {
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    cudaMemcpyAsync(made, in, sizeof ones, cudaMemcpyDefault, stream);
    cudaMemsetAsync(other, 0, threads * sizeof(float), stream);
    fill<<<n / threads, threads, 0, stream>>>(made);
    note_fill<<<1, 1, 0, stream>>>();
    memory<Graph><<<1, threads, 0, stream>>>(made, other, size);
    cudaLaunchHostFunc(stream, [](void *) {}, nullptr);
    memory<Late><<<1, threads, 0, stream>>>(in, out, size);
    cudaStreamEndCapture(stream, &graph);
  };
  capture(n / 2);
  cudaGraphInstantiate(&runnable, graph, 0);
  cudaGraphDestroy(graph);
  cudaGraphLaunch(runnable, stream);
  expect("graph", other, each);
  capture(n);
  cudaGraphExecUpdateResultInfo update;
  cudaGraphExecUpdate(runnable, graph, &update);
  cudaGraphLaunch(runnable, stream);
  expect("updated graph", other, 3 * each);
  expect("late", out, 1.5 * each);

  // A kernel is first launched while another stream is captured. The graph gets
  // a node that would trap but is switched off, and after it a child graph.
  cudaStream_t beside;
  cudaStreamCreateWithFlags(&beside, cudaStreamNonBlocking);
  cudaGraph_t child;
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  memory<Child><<<1, threads, 0, stream>>>(made, other, n);
  memory<Beside><<<1, threads, 0, beside>>>(in, out, n);
  cudaStreamEndCapture(stream, &child);
  memory<Beside><<<1, threads, 0, beside>>>(in, out, n);
  expect("beside a capture", out, 2 * each);
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  fill<<<n / threads, threads, 0, stream>>>(nullptr);
  cudaStreamEndCapture(stream, &graph);
  cudaGraphNode_t faulty, nested;
  size_t one = 1;
  cudaGraphGetNodes(graph, &faulty, &one);
  cudaGraphAddChildGraphNode(&nested, graph, &faulty, 1, child);
  cudaGraphInstantiate(&runnable, graph, 0);
  cudaGraphNodeSetEnabled(runnable, faulty, 0);
  cudaGraphLaunch(runnable, stream);
  expect("child graph", other, 3 * each);

  int size = n;
  void *parameters[] = {&in, &out, &size};
  cudaLaunchCooperativeKernel((void *)memory<Cooperative>, 1, threads,
                              parameters);
  expect("cooperative", out, each);
  memory<Shapes><<<1, threads>>>(in, out, n / 8);
  memory<Shapes><<<1, threads>>>(in, out, n);
  expect("shapes", out, each / 8 + each);

  // Another thread goes on counting on the GPU while a kernel is replayed.
  int *counter, launched = 0, counted = 0;
  cudaMalloc(&counter, sizeof(int));
  cudaMemset(counter, 0, sizeof(int));
  cudaDeviceSynchronize();
  std::atomic<bool> done{false};
  std::thread second([&] {
    for (; !done; ++launched) {
      count<<<1, 1, 0, stream>>>(counter);
      cudaStreamSynchronize(stream);
    }
  });
  std::this_thread::sleep_for(std::chrono::milliseconds(10));
  memory<Threads><<<1, threads>>>(in, out, n);
  done = true;
  second.join();
  expect("threads", out, each);
  cudaMemcpy(&counted, counter, sizeof counted, cudaMemcpyDeviceToHost);
  if (counted != launched)
    failures += std::printf("FAILED count: %d, not %d\n", counted, launched);

  std::puts(failures || cudaGetLastError() ? "FAILED"
                                           : "all results are right");
  return failures != 0;
}
