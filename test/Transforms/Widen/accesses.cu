// The automatic mode frees accesses that clang keeps narrow or in order.

// DEFINE: %{compile} = %cuda -O3 %with-plugin -S -o - %s
// RUN: %{compile} -mllvm -convergent-unroll-auto | FileCheck %s --check-prefixes=CHECK,AUTO
// RUN: %{compile} | FileCheck %s --check-prefixes=CHECK,PLAIN

#include "device.h"

struct alignas(16) Four {
  float X, Y, Z, W;
};

// CHECK-LABEL: .entry swapStructs(
// PLAIN:       .local
// AUTO-NOT:    .local
// AUTO:        ld.global.v4
KERNEL void swapStructs(Four *A, Four *B) {
  Four Held = A[TID];
  A[TID] = B[TID];
  BARRIER();
  B[TID] = Held;
}

// A copy that may be misaligned stays narrow.
// CHECK-LABEL: .entry packedStructs(
// CHECK-NOT:   .v4
struct Packed {
  float X, Y, Z, W;
};
KERNEL void packedStructs(Packed *A, Packed *B) { A[TID] = B[TID]; }

// CHECK-LABEL: .entry testsAddress(
// PLAIN-NOT:   ld.global.nc
// AUTO:        ld.global.nc
KERNEL void testsAddress(float *Out, const float *__restrict In) {
  if ((unsigned long)(In + TID) % 16 == 0)
    Out[TID] = In[TID];
}

// A store can reach this array through the number.
// CHECK-LABEL: .entry rebuildsAddress(
// CHECK-NOT:   ld.global.nc
KERNEL void rebuildsAddress(float *Out, const float *__restrict In) {
  *(float *)((unsigned long)(In + TID) & ~15UL) = 1;
  Out[TID] = In[TID];
}
