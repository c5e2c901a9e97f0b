// Code for nvcc, in clang with nothing but the header.

// REQUIRES: nvcc, llvm-22
// DEFINE: %{clang} = clang -include %build/include/nvcc_compat.h --offload-arch=sm_90a \
// DEFINE:   -Wno-unknown-cuda-version -Werror -O2 -S %s -o -
// RUN: %{clang} --cuda-device-only | FileCheck %s
// RUN: %{clang} --cuda-host-only -emit-llvm | FileCheck %s --check-prefix=HOST
// RUN: not %{clang} --cuda-host-only -DMANAGED -w 2>&1 | FileCheck %s --check-prefix=MANAGED

// CHECK-LABEL: .entry macros
// CHECK: griddepcontrol.wait
extern "C" __global__ void macros() {
#if defined(__NVCC__) && __CUDACC_VER_MAJOR__ >= 12 &&                         \
    __CUDA_ARCH_SPECIFIC__ == 900
  asm volatile("griddepcontrol.wait;");
#endif
}

// clang's own __ldcs would merge the two loads.
// CHECK-LABEL: .entry hints
// CHECK: ld.global.cs.f32
// CHECK: st.global.cs.f32
// CHECK: ld.global.cs.f32
// CHECK: ld.global.lu.v4.f32
// CHECK: st.global.cg.v4.f32
extern "C" __global__ void hints(float *P, float4 *V) {
  __stcs(P, __ldcs(P) + 1);
  P[1] = __ldcs(P);
  __stcg(V, __ldlu(V + 1));
}

// CHECK-LABEL: .entry atomics
// CHECK-NOT: fence
// CHECK: atom.{{.*}}add.u32
// CHECK: fence.acq_rel.cta
// CHECK: atom.cta.add.f32 {{.*}} 0fBF800000
// CHECK: fence.sc.sys
// CHECK: atom.sys.min.s64
// CHECK: fence.acq_rel.sys
// CHECK: ld.volatile
// CHECK: fence.acq_rel.gpu
extern "C" __global__ void atomics(int *I, float *F, long *L) {
  __nv_atomic_add(I, 1, __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_DEVICE);
  __nv_atomic_sub(F, 1, __NV_ATOMIC_RELEASE, __NV_THREAD_SCOPE_BLOCK);
  __nv_atomic_fetch_min(L, -1, __NV_ATOMIC_SEQ_CST);
  __nv_atomic_load_n(I, __NV_ATOMIC_ACQUIRE, __NV_THREAD_SCOPE_DEVICE);
}

// -1 is the greatest unsigned, and a number is preferred to a NaN.
// HOST-LABEL: @on_host
// HOST: ret i1 true
extern "C" bool on_host() {
  return max(-1, 1U) == ~0U && min(2, 3) == 2 && min(NAN, 1.0) == 1 &&
         max(1.F, NAN) == 1 && !isfinite(INFINITY);
}

// MANAGED: error: clang lacks __managed__
#ifdef MANAGED
__device__ __managed__ int Shared;
#endif
