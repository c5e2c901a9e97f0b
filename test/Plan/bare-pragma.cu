// A pragma without a count is unrolled where that pays, and warns only if it
// says "full".
//
// RUN: %cuda %with-plugin %expect-remarks -O3 %s
// RUN: %hip %with-plugin %expect-remarks -O3 %s
//
// RUN: %cuda -DAS_STOCK -O3 -S -emit-llvm %s -o %t.stock.ll
// RUN: %cuda -DAS_STOCK -O3 -S -emit-llvm %s -o %t.plugin.ll %with-plugin
// RUN: diff %t.stock.ll %t.plugin.ll

#include "device.h"

// What stock LLVM unrolls completely is left to it.
KERNEL void constant(int *A, const int *__restrict__ B) {
#pragma unroll
  // expected-remark@+1 {{unrolled by 100, completely: stock LLVM does so too}}
  for (int I = 0; I < 100; ++I)
    exchange(A, B[I]);
#pragma unroll
  // expected-remark@+1 {{unrolled by 5, completely: stock LLVM}}
  for (int Lane = 16; Lane > 0; Lane /= 2)
    A[TID] += SHUFFLE(A[TID], Lane);
#pragma clang loop unroll(full)
  // expected-remark@+1 {{unrolled by 12, completely: stock LLVM}}
  for (int I = 0; I < 12; ++I)
    exchange(A, I);
}

#ifndef AS_STOCK

// A small body gets a factor from the target's preferences.
KERNEL void runTimeCount(int *A, int N) {
#pragma unroll
  // expected-remark-re@+1 {{unrolled by {{[248]}} with a remainder}}
  for (int I = 0; I < N; ++I)
    exchange(A, I);
}

// Stock LLVM drops this one for its stride, though nothing in it is convergent.
KERNEL void runTimeStride(int *A, int N, int Step) {
#pragma unroll
  // expected-remark-re@+1 {{unrolled by {{[248]}} with a remainder}}
  for (int I = TID; I < N; I += Step)
    A[I] = I;
}

// A large body gains nothing from copies.
KERNEL void largeBody(int *A, int N) {
#pragma unroll
  // expected-remark@+1 {{left rolled: two copies would be more code}}
  for (int I = 0; I < N; ++I) {
#pragma unroll
    // expected-remark@+1 {{stock LLVM does so too}}
    for (int J = 0; J < 100; ++J)
      exchange(A, I * J);
  }
}

// Nor does a loop that would keep its exits.
KERNEL void search(int *A) {
#pragma unroll
  // expected-remark@+1 {{left rolled: copies that keep their exits}}
  for (int I = 0; A[I]; ++I)
    exchange(A, I);
}

// Nor one with a second test to foresee.
KERNEL void blockStride(int *A, int N) {
#pragma unroll
  // expected-remark@+1 {{left rolled: foreseeing more than one exit test}}
  for (int Base = 0; Base < N; Base += BLOCK_SIZE) {
    if (Base + TID >= N)
      break;
    A[Base + TID] *= 2;
  }
}

// Nor an outer loop.
KERNEL void outer(int *A, int N) {
#pragma unroll
  // expected-remark@+1 {{left rolled: it holds other loops}}
  for (int I = 0; I < N; ++I)
    for (int J = 0; J < N; ++J)
      exchange(A, I + J);
}

// No number of copies is enough.
KERNEL void fullWithoutBound(int *A, int N) {
#pragma clang loop unroll(full)
  // expected-warning@+1 {{completely: its trip count has no constant bound}}
  for (int I = 0; I < N; ++I)
    exchange(A, I);
}

// "full" asks for every copy, whatever the bound.
KERNEL void fullWithBound(int *A, int N) {
#pragma clang loop unroll(full)
  // expected-remark@+1 {{unrolled by 70, completely}}
  for (int I = 0; I < 70 && I < N; ++I)
    exchange(A, I);
}

#endif
