// Count 4 on 1021 trips, with a branch in the body. It needs no CUDA headers,
// whose parsing would hide the cost of the loop.

extern "C" __attribute__((global)) void prime_trips(const float *In,
                                                    float *Out) {
  __attribute__((shared)) float Tile[256];
  int T = __nvvm_read_ptx_sreg_tid_x();
  float Sum = 0;
#pragma unroll 4
  for (int I = 0; I < 1021; ++I) {
    Tile[T] = In[I * 256 + T];
    __syncthreads();
    float Value = Tile[255 - T];
    if (Value > 0)
      Out[I * 256 + T] = Sum += Value;
    __syncthreads();
  }
}
