// Loading ahead doubles a batch's registers. Where the estimate has room for the
// batch alone, a cap makes sure that no resident block is lost.

// REQUIRES: register-caps
// RUN: %cuda -O3 %with-plugin -S %s -o - -Rpass=convergent-unroll -Xclang -verify | FileCheck %s
// CHECK: .maxnreg 32

#include "device.h"

KERNEL void frames(int *__restrict Out, const int *__restrict In, int N) {
  SHARED int Row[256];
  int Sum = 0;
#pragma unroll 8
  // expected-remark@+1 {{8 of 8 loads issued together, one group ahead}}
  for (int I = 0; I < N; ++I) {
    Row[TID] = In[I * 256 + TID];
    BARRIER();
    Sum += Row[TID ^ 1] * Row[TID ^ 2] + Row[TID ^ 4];
    BARRIER();
  }
  Out[TID] = Sum;
}
