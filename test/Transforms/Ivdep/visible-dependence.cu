// To CPU compilers, ivdep does not waive a dependence that they can see, and
// GCC's allows any that runs forward.
//
// REQUIRES: frontend
// DEFINE: %{ir} = %cuda -O3 -S -emit-llvm %s
// RUN: %{ir} -Xclang -disable-llvm-passes -o %t.written.ll
// RUN: %{ir} %with-plugin %with-frontend -o %t.ll -Xclang -verify \
// RUN:   -Rpass-missed=convergent-unroll
// RUN: unroll-check %t.written.ll %t.ll --block=1 --arg='i32[64]' \
// RUN:   --arg='i32[64]' --arg=40

#include "device.h"

KERNEL void forward(int *A, int *__restrict C, int N) {
#pragma ivdep
#pragma unroll 4
  // expected-remark@+1 {{ivdep is not used: one iteration accesses what}}
  for (int I = 0; I < N; ++I) {
    A[I + 2] = I * I;
    C[I] = A[I];
  }
}

KERNEL void beyondSafelen(int *A, int *__restrict C, int N) {
#pragma ivdep safelen(8)
#pragma unroll 4
  for (int I = 0; I < N; ++I) {
    A[I + 8] = I * I;
    C[I] = A[I];
  }
}

KERNEL void gcc(int *A, int *__restrict C, int N) {
  int *Ahead = A + (N / 32 + 1);
#pragma GCC ivdep
#pragma unroll 4
  for (int I = 0; I < N; ++I) {
    Ahead[I] = I * I;
    C[I] = A[I];
  }
}
