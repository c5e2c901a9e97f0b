extern "C" __global__ void kernel(const float *in, float *out, int n) {
  float sum = 0;
#pragma unroll 4
  for (int i = threadIdx.x; i < n; i += blockDim.x) {
    sum += in[i];
    __syncwarp();
  }
  out[threadIdx.x] = sum;
}
