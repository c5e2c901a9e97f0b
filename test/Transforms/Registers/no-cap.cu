// A kernel gets no cap where that could make ptxas fail, or switch on setmaxnreg.

// REQUIRES: register-caps
// RUN: %cuda -O3 %with-plugin -S -emit-llvm %s -o - -DTEXT='"nanosleep.u32 1;"' | grep nvvm.maxnreg
// RUN: %cuda -O3 %with-plugin -S -emit-llvm %s -o %t.ll -DTEXT='"wgmma.fence.sync.aligned;"'
// RUN: not grep nvvm.maxnreg %t.ll
// RUN: %cuda -O3 %with-plugin -S -emit-llvm %s -o %t.ll -DTEXT='"tcgen05.wait::ld.sync.aligned;"'
// RUN: not grep nvvm.maxnreg %t.ll
// RUN: %cuda -O3 %with-plugin -S -emit-llvm %s -o %t.ll -DTEXT='"setmaxnreg.dec.sync.aligned.u32 40;"'
// RUN: not grep nvvm.maxnreg %t.ll

#include "device.h"

KERNEL void sums(const float *__restrict In, float *__restrict Out, int N) {
  float Sums[16] = {};
  asm volatile(TEXT);
#pragma unroll 4
  for (int I = 0; I < N; ++I)
#pragma unroll
    for (int J = 0; J < 16; ++J)
      Sums[J] += In[(I * 16 + J) * 256 + TID];
#pragma unroll
  for (int J = 0; J < 16; ++J)
    Out[J * 256 + TID] = Sums[J];
}
