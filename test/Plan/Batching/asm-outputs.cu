// Asm is a plain load only if it loads into its outputs.

// RUN: %cuda -O3 %with-plugin %expect-remarks %s

#include "device.h"

KERNEL void noOutput(const int *__restrict In, int *Out, int N, int M) {
  int Sum = 0;
#pragma unroll 4
  // expected-remark@+1 {{4 of 4 loads}}
  for (int I = 0; I < N; ++I) {
    if (I < M)
      asm volatile("ld.global.ca.u32 %0, [%1];" : : "r"(TID), "l"(In + I));
    Sum += In[I + 64];
  }
  Out[TID] = Sum;
}

KERNEL void intoInput(const int *__restrict In, int *Out, int N) {
  int Sum = 0;
#pragma unroll 4
  // expected-remark@+1 {{4 of 4 loads}}
  for (int I = 0; I < N; ++I) {
    int First;
    asm volatile("ld.global.v2.u32 {%0, %1}, [%2];"
                 : "=r"(First)
                 : "r"(TID), "l"(In + 2 * I));
    Sum += First * In[I + 64];
  }
  Out[TID] = Sum;
}
