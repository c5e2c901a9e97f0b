// A remark counts the loads that cannot move too.

// RUN: %cuda -O3 %with-plugin %s %expect-remarks

#include "device.h"

KERNEL void rows(int *__restrict Out, const int *__restrict In, int N, int M) {
  int Sum = 0;
#pragma unroll 2
  // expected-remark@+1 {{2 of 4 loads issued together: a load is in an inner loop}}
  for (int Row = 0; Row < N; ++Row) {
    Sum += In[Row];
#pragma nounroll
    for (int I = 0; I < M; ++I)
      Sum += In[Row * M + I];
    BARRIER();
  }
  Out[TID] = Sum;
}
