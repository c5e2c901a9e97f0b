// Code that stock clang reads otherwise than nvcc does.

// REQUIRES: swap
// RUN: %{swap} -w -arch=sm_90 %s -o %t.o && %{ptx} %t.o | FileCheck %s

#include <cmath>
#include <ctime>

#define KERNEL extern "C" __global__ void

// CHECK-LABEL: .entry asks_for_the_compiler
// CHECK: shfl.sync
KERNEL asks_for_the_compiler(int *p) {
#if defined(__NVCC__) && !defined(__clang__) && !defined(__CUDA__)
  *p = __shfl_xor_sync(~0U, *p, 1);
#endif
}

// CHECK-LABEL: .entry converts
// CHECK: st.global.b32 {{.*}} 2147483647;
// CHECK: cvt.rzi.s32.f32
// CHECK-NOT: selp
// CHECK: st.global.b8
KERNEL converts(int *p, char *c, float x) {
  const auto bin = [](float y) { return (int)y; };
  *p = bin(1e20F);
  *c = x;
}

// CHECK-LABEL: .entry forgets_to_return
// CHECK: st.global.b32
static __device__ int put(int *p) { *p = 3; }
KERNEL forgets_to_return(int *p) { put(p); }

// Only one lane sets the value that it broadcasts.
// CHECK-LABEL: .entry broadcasts
// CHECK: bra
// CHECK: atom.
KERNEL broadcasts(int *p) {
  int base;
  if (threadIdx.x % 32 == 0)
    base = atomicAdd(p, 32);
  p[threadIdx.x] = __shfl_sync(~0U, base, 0);
}

// CHECK-LABEL: .entry atomics
// CHECK: atom.cta.max.u32
// CHECK: atom.sys.min.u64
// CHECK: atom.sys.max.u32
// CHECK-NOT: fence
// CHECK: atom.cas.b32
KERNEL atomics(unsigned *u, unsigned long long *l) {
  atomicMax_block(u, 1);
  atomicMin_system(l, 1);
  __nv_atomic_fetch_max(u, 2, __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_SYSTEM);
  atomicCAS(u, 1, 2);
}

// CHECK-LABEL: .entry widths
// CHECK: %clock64
// CHECK: st.global.b64 {{.*}} 16;
KERNEL widths(long *p, float x, int n) {
  p[0] = clock();
  p[1] = sizeof(pow(x, n)) + sizeof(std::pow(x, n));
}

// nvcc aligns this to 16 bytes.
// RUN: clang -fplugin=%build/lib/NvccDialect.so --cuda-device-only --offload-arch=sm_90 -O2 -w -S %s -o - \
// RUN:   -include %build/include/nvcc_compat.h | grep '.extern .shared .align 16'
KERNEL dynamic_shared(float *p) {
  extern __shared__ float tile[];
  *p = tile[1];
}
