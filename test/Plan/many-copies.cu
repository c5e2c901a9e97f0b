// Small bodies pass the limit on instructions, and would take the back end minutes.

// RUN: %cuda -O3 %with-plugin -S -emit-llvm %s -o /dev/null -gline-tables-only -Xclang -verify

#include "device.h"

KERNEL void longGroup(int *A, int N) {
#pragma unroll 16000
  // expected-warning@+1 {{16001 copies of a body would exceed the limit of 1250}}
  for (int I = 0; I < N; ++I)
    exchange(A, I);
}

#define TWICE(I) _Pragma("unroll 2") for (int I = 0; I < N; ++I)

KERNEL void deepNest(int N) {
  // expected-warning@+1 {{2187 copies of a body}}
  TWICE(A) { TWICE(B) TWICE(C) TWICE(D) TWICE(E) TWICE(F) TWICE(G) BARRIER(); }
}
