// OpenCL has clean-up code too: it ends the lifetimes of a scope's variables.
//
// RUN: clang --target=spir64 -cl-std=CL2.0 -O3 %with-plugin %expect-remarks %s

kernel void breaks(global int *Out, const global int *In, int N) {
  int I = 0, Sum = 0;
  __attribute__((opencl_unroll_hint(4)))
  // expected-remark@+1 {{unrolled by 4}}
  while (I < N) {
    int V = In[I++];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (V < 0)
      break;
    Sum = Sum * 3 + V;
  }
  Out[get_local_id(0)] = Sum;
}
