// clang and nvcc must give this different machine code, by which the tests tell
// whose a program holds.
extern "C" __global__ void rows(const float *in, float *out, int n) {
  float sum = 0;
  for (size_t i = threadIdx.x; i < size_t(n); i += blockDim.x)
    sum += in[i] / (i + 3);
  out[threadIdx.x] += sum;
}

void launch() { rows<<<1, 1>>>(nullptr, nullptr, 0); }
