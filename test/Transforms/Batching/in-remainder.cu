// A remainder batches the loads of a completely unrolled loop in it.

// RUN: %cuda -O3 %with-plugin -S -emit-llvm %s -o - | FileCheck %s

#include "device.h"

// The main loop has six barriers, and the remainder follows it.
// CHECK-LABEL:   @nest(
// CHECK-COUNT-6: call void @llvm.nvvm.barrier
// CHECK:         load i32
// CHECK-NOT:     @llvm.nvvm.barrier
// CHECK:         load i32
// CHECK-COUNT-2: call void @llvm.nvvm.barrier
KERNEL void nest(int *Out, const int *__restrict In, int N) {
  int Sum = 0;
#pragma unroll 3
  for (int I = 0; I < N; ++I) {
#pragma unroll 4
    for (int J = 0; J < 2; ++J) {
      Sum = Sum * 9 + In[I * 64 + J * 8 + TID];
      BARRIER();
    }
  }
  Out[TID] = Sum;
}
