// OpenCL's built-ins are understood without a library.
//
// RUN: clang --target=spir64 -cl-std=CL2.0 %with-plugin %expect-remarks -O2 %s
// RUN: clang --target=amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib %with-plugin %expect-remarks -O2 %s
// RUN: clang --target=nvptx64-nvidia-nvcl -march=sm_80 --cuda-feature=+ptx80 %with-plugin %expect-remarks -O2 %s

kernel void blockStride(global int *Out, global const int *In, int N) {
  int Sum = 0;
#pragma unroll 4
  // expected-remark@+1 {{remainder: no operation in it ties threads together}}
  for (int I = get_local_id(0); I < N; I += get_local_size(0))
    Sum += In[I];
  Out[get_global_id(0)] = Sum;
}

kernel void gridStride(global int *A, int N) {
#pragma unroll 4
  // expected-remark@+1 {{every thread of the block has 4 iterations left}}
  for (int I = get_global_id(0); I < N; I += get_global_size(0)) {
    A[I] += 1;
    barrier(CLK_GLOBAL_MEM_FENCE);
  }
}

kernel void groupStride(global int *A, int N) {
#pragma unroll 4
  // expected-remark@+1 {{all threads of a block run the same number}}
  for (int I = get_group_id(0); I < min(N, 4096); I += get_num_groups(0)) {
    A[get_local_id(0)] += I;
    barrier(CLK_GLOBAL_MEM_FENCE);
  }
}

#ifdef cl_khr_subgroups
kernel void rowToSubGroup(global float *Sums, int N) {
#pragma unroll 4
  // expected-remark@+1 {{unrolled by 4 with a remainder}}
  for (int I = get_sub_group_id(); I < N; I += get_num_sub_groups())
    Sums[I] = sub_group_reduce_add(Sums[I]);
}
#endif

// AMDGPU turns sqrt into an intrinsic, but leaves the call marked convergent.
kernel void roots(global float *A, global const int *Ends) {
  int End = Ends[get_local_id(0)];
#pragma unroll 4
  // expected-remark@+1 {{remainder: no operation in it ties threads together}}
  for (int I = 0; I < End; ++I)
    A[I] = sqrt(A[I]);
}

// Only the barrier in the loop publishes the bound.
kernel void otherFence(global int *restrict Out, global int *restrict End,
                       int N) {
  if (get_local_id(0) == 0)
    *End = N;
  barrier(CLK_LOCAL_MEM_FENCE);
  int I = 0, Sum = 0;
#pragma unroll 4
  // expected-remark@+1 {{exits kept: its trip count cannot be computed}}
  do {
    barrier(CLK_GLOBAL_MEM_FENCE);
    Sum = Sum * 3 + I;
  } while (++I < *End);
  Out[get_local_id(0)] = Sum;
}
