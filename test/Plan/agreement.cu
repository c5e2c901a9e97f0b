// Loops whose trip counts differ between threads, by the scope of their body.
//
// RUN: %cuda %with-plugin %expect-remarks -O3 %s
// RUN: %cuda %with-plugin %expect-remarks -Oz %s

#include "device.h"

KERNEL void threadScope(float *Out, const short *In, const int *Ends) {
  float Sum = 0;
  int End = Ends[TID];
#pragma unroll 4
  // expected-remark@+1 {{remainder: no operation}}
  for (int I = 0; I < End; ++I) {
    float Value;
    asm("{cvt.f32.f16 %0, %1;}" : "=f"(Value) : "h"(In[I]));
    Sum += Value;
  }
  Out[TID] = Sum;
}

KERNEL void unknownAsm(const int *Ends) {
  int End = Ends[TID];
#pragma unroll 4
  // expected-remark@+1 {{kept: asm "new.op;" ties the block}}
  for (int I = 0; I < End; ++I)
    asm volatile("new.op;");
}

KERNEL void namedLanes(int *A, const int *Ends) {
  int End = Ends[TID];
#pragma unroll 4
  // expected-remark@+1 {{name their lanes}}
  for (int I = 0; I < End; ++I)
    A[I] = SHUFFLE(I, 0);
}

static DEVICE __attribute__((noinline)) void quiet(int *A) { ++A[TID]; }
static DEVICE __attribute__((noinline)) void waits(int *A) { exchange(A, 1); }
DEVICE void opaque();

KERNEL void callees(int *A, const int *Ends) {
  int End = Ends[TID];
#pragma unroll 4
  // expected-remark@+1 {{remainder: no operation}}
  for (int I = 0; I < End; ++I)
    quiet(A + I);
#pragma unroll 4
  // expected-remark@+1 {{kept: 'waits' ties the block}}
  for (int I = 0; I < End; ++I)
    waits(A + I);
#pragma unroll 4
  // expected-remark@+1 {{kept: 'opaque' ties the block}}
  for (int I = 0; I < End; ++I)
    opaque();
}

KERNEL void gridStride(int *A, int N, long Wide) {
  int First = BLOCK * BLOCK_SIZE + TID, Stride = GRID_SIZE * BLOCK_SIZE;
#pragma unroll 4
  // expected-remark@+1 {{every thread of the block has 4}}
  for (int I = First; I < N; I += Stride)
    exchange(A, I);
#pragma unroll 4
  // expected-remark@+1 {{every thread of the block has 4}}
  for (long I = First; I < Wide; I += Stride)
    exchange(A, I);
#pragma unroll 4
  // expected-remark@+1 {{every thread of the block has 4}}
  for (int I = N - 1 - TID; I >= 0; I -= 256)
    exchange(A, I);
#pragma unroll 4
  // expected-remark@+1 {{every thread of the block has 4}}
  for (int *P = A + TID; P < A + N; P += 256)
    exchange(P, 1);
}

// Thread 0 has no iterations, so a main loop would never run.
KERNEL void uselessBound(int *A) {
#pragma unroll 4
  // expected-remark@+1 {{exits kept}}
  for (int I = 0; I < TID; ++I)
    exchange(A, I);
}

KERNEL void perThreadStep(int *A, int N) {
#pragma unroll 4
  // expected-remark@+1 {{exits kept}}
  for (int I = 0; I < N; I += TID + 1)
    exchange(A, I);
}

KERNEL void rowToAWarp(int *A, const int *Ends) {
  int End = Ends[(unsigned)(BLOCK * BLOCK_SIZE + TID) / 32];
#pragma unroll 4
  // expected-remark@+1 {{multiple of the warp size}}
  for (int I = 0; I < End; ++I)
    A[I] = ACTIVE_LANES();
#pragma unroll 4
  // expected-remark@+1 {{exits kept}}
  for (int I = 0; I < End; ++I)
    exchange(A, I);
}

KERNEL void rowToAHalfWarp(int *A, const int *Ends) {
  int End = Ends[TID / 16];
#pragma unroll 4
  // expected-remark@+1 {{exits kept}}
  for (int I = 0; I < End; ++I)
    A[I] = ACTIVE_LANES();
}

static DEVICE __attribute__((always_inline)) void multiply(double *Sum,
                                                           double X) {
  asm volatile("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, "
               "{%2}, {%2}, {%0, %1};"
               : "+d"(Sum[0]), "+d"(Sum[1])
               : "d"(X));
}

KERNEL void tensorCores(double *A, const int *Ends) {
  int End = Ends[TID];
  double Sum[2] = {};
#pragma unroll 4
  // expected-remark@+1 {{needs them all}}
  for (int K = 0; K < End; K += 16)
    multiply(Sum, A[K]);
#pragma unroll 4
  // expected-remark@+1 {{exits kept}}
  for (int K = 0; K < End; K += 16)
    if (A[K] > 0)
      multiply(Sum, A[K]);
  A[TID] = Sum[0] + Sum[1];
}

// LoopSimplify makes a nest of this loop, and gives both halves the pragma.
KERNEL void twoLatches(int *A, volatile int *Ready, int N) {
  int I = 0;
#pragma unroll 4
  // expected-remark@+1 {{unrolled by 4}}
  while (I < N) {
    if (*Ready == 0)
      continue;
    A[I] = I;
    ++I;
  }
}

// The two tests merge into one against min(N, 32).
KERNEL void partialScan(int *A, int N) {
  int Sum = A[TID];
#pragma unroll
  // expected-remark@+1 {{unrolled by 5, completely}}
  for (int Distance = 1; Distance < 32; Distance *= 2) {
    if (Distance >= N)
      break;
    Sum += SHUFFLE(Sum, TID - Distance);
  }
  A[TID] = Sum;
}
