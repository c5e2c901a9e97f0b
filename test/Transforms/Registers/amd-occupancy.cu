// On AMDGPU the automatic mode gives up no resident wave. LLVM's own back end
// has the last word.
//
// DEFINE: %{auto} = %hip -O3 -S -o - --config=%build/convergent-unroll-auto.cfg
// RUN: %hip -O3 -S -o - %s | grep 'Occupancy: 8'
// RUN: %if llvm-22 %{ %{auto} %s %unchecked | grep 'Occupancy: [1-7]' %}
// RUN: %{auto} %s | grep 'Occupancy: 8'
//
// A loop that fits is still chosen.
// RUN: %{auto} %s -DKEPT=1 -Rpass=convergent-unroll 2>&1 | grep 'remark: chosen'

#include "device.h"

#ifndef KEPT
#define KEPT 6
#endif

KERNEL void sum(const double *A, const double *B, double *Out, int N) {
  double Kept[KEPT], Sum = 0, Scale = Out[TID];
#pragma unroll
  for (int J = 0; J < KEPT; ++J)
    Kept[J] = Out[TID + J * 1024];
  BARRIER();
  for (int I = TID; I < N; I += BLOCK_SIZE)
    Sum += KEPT > 1 ? A[I] / B[I] + B[I] / Scale : A[I];
  BARRIER();
#pragma unroll
  for (int J = 0; J < KEPT; ++J)
    Out[TID + J * 1024] = Kept[J] * Sum;
}
