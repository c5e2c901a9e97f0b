// A shuffle's partner may be spinning on a store, so the copies keep their exits.

// RUN: %cuda -O3 %with-plugin %expect-remarks %s

#include "device.h"

// The barrier does not hide the shuffle.
KERNEL void withBarrier(volatile int *Flag, int *Out, int N) {
  int Sum = 0;
  while (TID == 1 && !*Flag) {
  }
#pragma unroll 4
  // expected-remark-re@+1 {{exits kept: another lane may wait{{.*}}an operation on named lanes}}
  for (int I = 0; I < N; ++I) {
    *Flag = I + 1;
    Sum += SHUFFLE(TID, I);
    BARRIER();
  }
  Out[TID] = Sum;
}

// The partner may be in a caller.
DEVICE int inCallee(volatile int *Flag, int N) {
  int Sum = 0;
#pragma unroll 4
  // expected-remark@+1 {{exits kept: another lane may wait}}
  for (int I = 0; I < N; ++I) {
    *Flag = I + 1;
    Sum += SHUFFLE(TID, I);
  }
  return Sum;
}
