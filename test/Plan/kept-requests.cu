// Requests that clang or LLVM would lose on the way are still met.
//
// RUN: %cuda %with-plugin %expect-remarks -O3 %s
// RUN: %cuda %with-plugin %expect-remarks -O1 %s
// RUN: %cuda %with-plugin %expect-remarks -Oz %s

#include "device.h"

// The break makes the loop's own test redundant, and its branch is folded.
KERNEL void breakInLast(int *A, int N) {
#pragma unroll 4
  // expected-remark@+1 {{unrolled by 4 with a remainder}}
  for (int I = 0; I < N; ++I) {
    exchange(A, I);
    if (I == N - 1)
      break;
    exchange(A, 2);
  }
}

KERNEL void notVectorized(int *A, int N) {
#pragma clang loop unroll_count(4) vectorize(disable)
  // expected-remark@+1 {{unrolled by 4 with a remainder}}
  for (int I = 0; I < N; ++I)
    exchange(A, I);
}
