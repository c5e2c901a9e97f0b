//===- nvcc_compat.h - What nvcc provides and clang does not ----*- C++ -*-===//
//
// For CUDA code that was written for nvcc: clang -include nvcc_compat.h.
// It does nothing in other languages, under nvcc, or without a toolkit.
//
//===----------------------------------------------------------------------===//

#pragma once
#pragma GCC system_header

// The tools name GCC's omp.h here, to go with the library that nvcc links.
// LLVM's would be found first, and its locks have other sizes.
#ifdef __NVCC_COMPAT_OMP_H
#define __malloc__(Deallocator) __malloc__
#include __NVCC_COMPAT_OMP_H
#undef __malloc__
#define __OMP_H
#endif

#ifdef __CLANG_CUDA_RUNTIME_WRAPPER_H__

// nvcc includes these in every file. <math.h> brings isfinite and its kin.
#include <assert.h>
#include <ctype.h>
#include <limits>
#include <math.h>
#include <new>
#include <stdio.h>
#include <time.h>
#include <utility>

//===-- Macros ------------------------------------------------------------===//

// NVIDIA's libraries support clang, so they must learn which compiler this is
// before __NVCC__ is defined.
#if __has_include(<cuda/std/__cccl/compiler.h>)
#include <cuda/std/__cccl/compiler.h>
#endif
#if __has_include(<nv/target>)
#include <nv/target>
#endif

#undef __CUDACC__
#define __CUDACC__ 1
#define __NVCC__ 1
#ifndef __CUDACC_VER_MAJOR__
#define __CUDACC_VER_MAJOR__ (CUDA_VERSION / 1000)
#define __CUDACC_VER_MINOR__ (CUDA_VERSION % 1000 / 10)
#endif
// No header of the toolkit has this number. unroll-nvcc asks nvcc for it.
#ifndef __CUDACC_VER_BUILD__
#define __CUDACC_VER_BUILD__ 0
#endif

#if defined(__CUDA_ARCH_FEAT_SM90_ALL) ||                                      \
    defined(__CUDA_ARCH_FEAT_SM100_ALL) ||                                     \
    defined(__CUDA_ARCH_FEAT_SM101_ALL) ||                                     \
    defined(__CUDA_ARCH_FEAT_SM103_ALL) ||                                     \
    defined(__CUDA_ARCH_FEAT_SM110_ALL) ||                                     \
    defined(__CUDA_ARCH_FEAT_SM120_ALL) || defined(__CUDA_ARCH_FEAT_SM121_ALL)
#define __CUDA_ARCH_SPECIFIC__ __CUDA_ARCH__
#define __CUDA_ARCH_FAMILY_SPECIFIC__ __CUDA_ARCH__
#endif

// nvcc wraps such lambdas in types of its own. For clang they are plain ones.
#define __nv_is_extended_device_lambda_closure_type(...) false
#define __nv_is_extended_host_device_lambda_closure_type(...) false
#define __nv_is_extended_device_lambda_with_preserved_return_type(...) false

// clang would drop these with a warning, and the program would go wrong. The
// device pass lets them by, so that a kernel can still be examined.
#ifndef __CUDA_ARCH__
#undef __managed__
#define __managed__ _Pragma("GCC error \"clang lacks __managed__\"")
#undef __maxnreg__
#define __maxnreg__(...) _Pragma("GCC error \"clang lacks __maxnreg__\"")
#undef __block_size__
#define __block_size__(...) _Pragma("GCC error \"clang lacks __block_size__\"")
#if !__has_attribute(cluster_dims)
#undef __cluster_dims__
#define __cluster_dims__(...)                                                  \
  _Pragma("GCC error \"clang lacks __cluster_dims__\"")
#endif
#else
#undef __managed__
#define __managed__ __device__
#endif

//===-- Mathematics -------------------------------------------------------===//

// -fgpu-approx-transcendentals covers only some of what -use_fast_math does.
#if defined(__CLANG_GPU_APPROX_TRANSCENDENTALS__) && defined(__CUDA_ARCH__)
#pragma redefine_extname __nv_expf __nv_fast_expf
#pragma redefine_extname __nv_exp10f __nv_fast_exp10f
#pragma redefine_extname __nv_log10f __nv_fast_log10f
#pragma redefine_extname __nv_powf __nv_fast_powf
#pragma redefine_extname __nv_tanf __nv_fast_tanf
#if CUDA_VERSION >= 12080 && __CUDA_ARCH__ >= 750
#pragma redefine_extname __nv_tanhf __nv_fast_tanhf
#endif
#endif

// clang has min and max for the device only. These are templates so that a
// program's own are preferred, and not of a type so that max<int> is std's.
#define __NVCC_COMPAT_MIN_MAX(Prefix, Result, A, B)                            \
  template <int = 0> inline Result Prefix##min(A __a, B __b) {                 \
    return (Result)__b < (Result)__a || __a != __a ? __b : __a;                \
  }                                                                            \
  template <int = 0> inline Result Prefix##max(A __a, B __b) {                 \
    return (Result)__a < (Result)__b || __a != __a ? __b : __a;                \
  }
#define __NVCC_COMPAT_MIN_MAX_PAIRS(Narrow, Wide)                              \
  __NVCC_COMPAT_MIN_MAX(, Narrow, Narrow, Narrow)                              \
  __NVCC_COMPAT_MIN_MAX(, Wide, Narrow, Wide)                                  \
  __NVCC_COMPAT_MIN_MAX(, Wide, Wide, Narrow)                                  \
  __NVCC_COMPAT_MIN_MAX(, Wide, Wide, Wide)
__NVCC_COMPAT_MIN_MAX_PAIRS(int, unsigned)
__NVCC_COMPAT_MIN_MAX_PAIRS(long, unsigned long)
__NVCC_COMPAT_MIN_MAX_PAIRS(long long, unsigned long long)
__NVCC_COMPAT_MIN_MAX_PAIRS(float, double)
__NVCC_COMPAT_MIN_MAX(u, unsigned, unsigned, unsigned)
__NVCC_COMPAT_MIN_MAX(ll, long long, long long, long long)
__NVCC_COMPAT_MIN_MAX(ull, unsigned long long, unsigned long long,
                      unsigned long long)

//===-- Functions that mean something else in clang -----------------------===//

// Of two overloads that are otherwise equal, clang prefers the one with this.
#define __NVCC_COMPAT_INSTEAD                                                  \
  static __device__ __forceinline__ __attribute__((enable_if(true, "")))

// clang multiplies repeatedly, and in float.
__NVCC_COMPAT_INSTEAD double pow(float __base, int __exponent) {
  return ::pow((double)__base, (double)__exponent);
}
__NVCC_COMPAT_INSTEAD double pow(double __base, int __exponent) {
  return ::pow(__base, (double)__exponent);
}

// clang's has 32 bits.
__NVCC_COMPAT_INSTEAD clock_t clock() { return clock64(); }

namespace std {
using ::clock;
using ::pow;
} // namespace std

// clang's scoped minima and maxima are always signed.
#define __NVCC_COMPAT_EXTREME(Name, Operation, Type, Register)                 \
  __NVCC_COMPAT_INSTEAD Type Name(Type *__address, Type __value) {             \
    asm volatile("atom." Operation " %0, [%1], %2;"                            \
                 : "=" Register(__value)                                       \
                 : "l"(__address), Register(__value)                           \
                 : "memory");                                                  \
    return __value;                                                            \
  }
#define __NVCC_COMPAT_EXTREMES(Name, Operation)                                \
  __NVCC_COMPAT_EXTREME(Name, Operation ".u32", unsigned, "r")                 \
  __NVCC_COMPAT_EXTREME(Name, Operation ".u64", unsigned long long, "l")
__NVCC_COMPAT_EXTREMES(atomicMin_block, "cta.min")
__NVCC_COMPAT_EXTREMES(atomicMax_block, "cta.max")
__NVCC_COMPAT_EXTREMES(atomicMin_system, "sys.min")
__NVCC_COMPAT_EXTREMES(atomicMax_system, "sys.max")

// clang's comes with a fence for the whole system.
#define __NVCC_COMPAT_CAS(Bits, Type, Register)                                \
  __NVCC_COMPAT_INSTEAD Type atomicCAS(Type *__address, Type __compared,       \
                                       Type __value) {                         \
    asm volatile("atom.cas." Bits " %0, [%1], %2, %3;"                         \
                 : "=" Register(__value)                                       \
                 : "l"(__address), Register(__compared), Register(__value)     \
                 : "memory");                                                  \
    return __value;                                                            \
  }
__NVCC_COMPAT_CAS("b32", int, "r")
__NVCC_COMPAT_CAS("b32", unsigned, "r")
__NVCC_COMPAT_CAS("b64", unsigned long long, "l")
#if __CUDA_ARCH__ >= 700
__NVCC_COMPAT_CAS("b16", unsigned short, "h")
#endif

//===-- Loads and stores with cache hints ---------------------------------===//

// The toolkit's own definitions work in clang, which hides them to supply a
// few itself. Its __ldcg and __ldcs are not volatile, so that two loads merge
// across a store: those names stay redirected to the toolkit's.
#define __ldcg __nvcc_ldcg
#define __ldcs __nvcc_ldcs
#define __ldcv __nvcc_ldcv
#define __stwt __nvcc_stwt
#define __ldg __nvcc_unused_ldg
#define __funnelshift_l __nvcc_unused_funnelshift_l
#define __funnelshift_lc __nvcc_unused_funnelshift_lc
#define __funnelshift_r __nvcc_unused_funnelshift_r
#define __funnelshift_rc __nvcc_unused_funnelshift_rc
#undef __SM_32_INTRINSICS_HPP__
#include <sm_32_intrinsics.hpp>
#undef __ldg
#undef __funnelshift_l
#undef __funnelshift_lc
#undef __funnelshift_r
#undef __funnelshift_rc

#if CUDA_VERSION >= 12080 && (!defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 700)
#include "nvcc_compat_atomics.h"
#endif

#endif
