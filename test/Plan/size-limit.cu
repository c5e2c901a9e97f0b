// A loop that would pass the size limit stays rolled, with a warning.
//
// RUN: %cuda %with-plugin %expect-remarks -O3 %s
// RUN: %cuda %with-plugin %expect-remarks -O3 %s -DLOWERED \
// RUN:   -mllvm -convergent-unroll-max-size=100

#include "device.h"

extern "C" DEVICE void op(int);

#ifdef LOWERED

// The limit lies between these two.
KERNEL void adjustable(int N) {
#pragma unroll 64
  // expected-warning@+1 {{would exceed the limit of 100 (use a smaller count}}
  for (int I = 0; I < N; ++I)
    op(I);
#pragma unroll 4
  // expected-remark@+1 {{unrolled by 4}}
  for (int I = 0; I < N; ++I)
    op(I);
}

#else

// Stock LLVM runs out of memory on these.
KERNEL void hugeCount(int N) {
#pragma unroll 1 << 30
  // expected-warning@+1 {{would exceed the limit of 250000}}
  for (int I = 0; I < N; ++I)
    op(I);
#pragma unroll 1 << 30
  // expected-warning@+1 {{would exceed the limit of 250000}}
  for (int I = 0; I < 1 << 30; ++I)
    op(I);
}

// Each count is harmless alone. The innermost is small enough to honour.
KERNEL void nested(int N) {
#pragma unroll 256
  // expected-warning@+1 {{would exceed the limit of 250000}}
  for (int I = 0; I < N; ++I)
#pragma unroll 256
    // expected-warning@+1 {{would exceed the limit of 250000}}
    for (int J = 0; J < N; ++J)
#pragma unroll 256
      // expected-remark@+1 {{unrolled by 256}}
      for (int K = 0; K < N; ++K)
        op(I + J + K);
}

// A bare pragma stops well short of the limit, unless an array is at stake.
KERNEL void bare(int N) {
#pragma unroll
  // expected-remark@+1 {{instructions would be over a quarter of the limit}}
  for (int I = 0; I < 64; ++I)
#pragma unroll
    // expected-remark@+1 {{stock LLVM does so too}}
    for (int J = 0; J < 1100; ++J)
      op(I);
}
KERNEL void bareWithArray(const int *In) {
  int Row[64];
#pragma unroll
  // expected-remark@+1 {{stock LLVM does so too}}
  for (int I = 0; I < 64; ++I)
    Row[I] = In[I];
#pragma unroll
  // expected-remark@+1 {{unrolled by 64, completely}}
  for (int I = 0; I < 64; ++I)
#pragma unroll
    // expected-remark@+1 {{stock LLVM does so too}}
    for (int J = 0; J < 550; ++J)
      op(Row[I]);
}

// What counts is the copies that are made.
KERNEL void hugeCountOnShortLoop() {
#pragma unroll 1 << 30
  // expected-remark@+1 {{unrolled by 3, completely}}
  for (int I = 0; I < 3; ++I)
    op(I);
}

#endif
