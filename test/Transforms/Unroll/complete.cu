// Loops that become straight-line code, early enough for arrays to reach
// registers.
//
// RUN: %cuda %with-plugin -Werror=pass-failed -O3 -S -emit-llvm %s -o - \
// RUN:   | FileCheck %s --implicit-check-not=alloca --implicit-check-not='call void @op('
// RUN: %hip %with-plugin -Werror=pass-failed -O1 -S -emit-llvm %s -o - \
// RUN:   | FileCheck %s --implicit-check-not=alloca --implicit-check-not='call void @op('

#include "device.h"

extern "C" DEVICE void op(int);

// A count above the trip count makes no more copies than there are trips.
// CHECK-LABEL:   @largerCount(
// CHECK-COUNT-6: call void @op(
// CHECK-NOT:     !llvm.loop
KERNEL void largerCount(int *A) {
  int Values[6];
#pragma unroll 8
  for (int I = 0; I < 6; ++I) {
    Values[I] = A[I];
    op(I);
  }
#pragma unroll 6
  for (int I = 0; I < 6; ++I)
    A[I] = Values[5 - I];
}

// A bare pragma needs only a bound.
// CHECK-LABEL:    @boundedBreak(
// CHECK-COUNT-64: call void @op(
// CHECK-NOT:      !llvm.loop
KERNEL void boundedBreak(int *A, int N) {
  int Values[64];
#pragma unroll
  for (int I = 0; I < 64; ++I)
    Values[I] = A[I];
#pragma unroll
  for (int I = 0; I < 64; ++I) {
    if (I >= N)
      break;
    op(Values[I]);
  }
}

// The inner loop has a count once the outer one is unrolled: 0 + 1 + 2 + 3 + 4.
// CHECK-LABEL:    @triangular(
// CHECK-COUNT-10: call void @op(
// CHECK-NOT:      !llvm.loop
KERNEL void triangular(int *A) {
  int Values[5];
#pragma unroll 5
  for (int I = 0; I < 5; ++I) {
    Values[I] = A[I];
#pragma unroll
    for (int J = 0; J < I; ++J)
      op(Values[J]);
  }
}

// A count below the trip count leaves a loop, as it does in stock LLVM.
// CHECK-LABEL:    @classic(
// CHECK-COUNT-32: call void @op(
// CHECK:          br i1 {{.*}} !llvm.loop
KERNEL void classic() {
#pragma unroll 32
  for (int I = 0; I < 1024; ++I)
    op(I);
}

// Stock LLVM makes 1000 copies of this.
// CHECK-LABEL:    @notDividing(
// CHECK-COUNT-32: call void @op(
// CHECK:          br i1 {{.*}} !llvm.loop
// CHECK:          call void @op(
// CHECK:          br i1 {{.*}} !llvm.loop
KERNEL void notDividing() {
#pragma unroll 32
  for (int I = 0; I < 1000; ++I)
    op(I);
}
