// Asm that moved with one load is no longer in the way of a later shuffle.

// RUN: %cuda -O3 %with-plugin %expect-remarks %s

#include "device.h"

KERNEL void asmThenShuffle(const int *__restrict In, int *Out, int N) {
  int Sum = 0;
#pragma unroll 4
  // expected-remark@+1 {{8 of 8 loads issued together}}
  for (int I = 0; I < N; ++I) {
    int Low;
    asm("bfe.u32 %0, %1, 0, 8;" : "=r"(Low) : "r"(I));
    Sum += In[Low];
    Sum += In[SHUFFLE(I + TID, 3)];
  }
  Out[TID] = Sum;
}
