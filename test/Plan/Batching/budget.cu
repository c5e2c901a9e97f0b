// A batch fills no more registers than the launch bounds leave.

// RUN: %cuda -O2 %with-plugin -S -emit-llvm %s -o %t.ll -Rpass=convergent-unroll \
// RUN:   -Xclang -verify
// RUN: FileCheck %s < %t.ll

#include "device.h"

typedef float Float4 __attribute__((ext_vector_type(4)));
#define BOUNDS(...) __attribute__((launch_bounds(__VA_ARGS__)))

// CHECK-LABEL:   @roomy(
// CHECK-COUNT-8: load <4 x float>
// CHECK-COUNT-8: store <4 x float>
KERNEL void BOUNDS(256) roomy(Float4 *__restrict out, const Float4 *in) {
  // expected-remark@+2 {{8 of 8 loads issued together}}
#pragma unroll 8
  for (int i = 0; i < 1024; ++i) {
    out[i * 256 + TID] = in[i * 256 + TID];
    BARRIER();
  }
}

// Eight such blocks leave a thread 32 registers in all.
// CHECK-LABEL:   @tight(
// CHECK-COUNT-4: load <4 x float>
// CHECK-NOT:     load
// CHECK:         store
KERNEL void BOUNDS(256, 8) tight(Float4 *__restrict out, const Float4 *in) {
  // expected-remark@+2 {{8 of 8 loads issued in 2 batches: the launch bounds leave}}
#pragma unroll 8
  for (int i = 0; i < 1024; ++i) {
    out[i * 256 + TID] = in[i * 256 + TID];
    BARRIER();
  }
}

// Here the values that the loop carries have taken them.
KERNEL void BOUNDS(256, 8) full(Float4 *__restrict out, const Float4 *in) {
  Float4 a = 0, b = 1, c = 2, d = 3;
  // expected-remark@+2 {{no loads batched: the launch bounds leave a batch 4 registers}}
#pragma unroll 8
  for (int i = 0; i < 1024; ++i) {
    Float4 x = in[i * 256 + TID];
    a += x, b *= x, c -= x, d += x * x;
    BARRIER();
  }
  out[TID] = a * b + c * d;
}

// Without launch bounds, a loop with a barrier keeps its resident blocks.
KERNEL void unbounded(Float4 *__restrict out, const Float4 *in) {
  // expected-remark-re@+2 {{in 2 batches: a batch of over {{.*}} would cost a resident block}}
#pragma unroll 8
  for (int i = 0; i < 1024; ++i) {
    out[i * 256 + TID] = in[i * 256 + TID];
    BARRIER();
  }
}

// However many registers there are, a batch has a limit of its own.
KERNEL void BOUNDS(64) long_batch(Float4 *__restrict out, const Float4 *in) {
  // expected-remark@+2 {{16 of 16 loads issued in 2 batches: a batch fills at most 32 registers}}
#pragma unroll 16
  for (int i = 0; i < 1024; ++i) {
    out[i * 64 + TID] = in[i * 64 + TID];
    BARRIER();
  }
}
