// DEFINE: %{check} = %fields loops line requested applied | FileCheck %s
// DEFINE: %{report} = unroll-report --format=json %s -- -nogpulib -nogpuinc -fopenmp
// RUN: %{report} --offload-arch=sm_80 | %{check}
// RUN: %{report} -fopenmp-targets=amdgcn-amd-amdhsa -Xopenmp-target -march=gfx90a | %{check}

// Without an architecture, OpenMP runs on the host.
// RUN: not %{report} 2>&1 | FileCheck %s --check-prefix=HOST
// HOST: host code

// NOLINTNEXTLINE(misc-use-internal-linkage): unused, it would not be compiled.
void sum(float *Out, const float *In, int N) {
#pragma omp target teams distribute parallel for is_device_ptr(Out, In)
  for (int T = 0; T < 1024; ++T) {
    // CHECK: target region of sum: {{\[}}[[#@LINE+2]], 4, 4]
#pragma unroll 4
    for (int I = 0; I < N; ++I)
      Out[T] += In[I * 1024 + T];
  }
}
