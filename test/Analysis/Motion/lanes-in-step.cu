// Working programs use a shuffle as a warp's barrier.
//
// RUN: %cuda -O3 %with-plugin %expect-remarks %s

#include "device.h"

// The thread's own store misses the load, but its neighbour's does not.
KERNEL void nextRow(int *A, int N) {
  int *Own = A + TID, Top = 0;
#pragma unroll 4
  // expected-remark-re@+1 {{no loads batched: a shuffle {{.*}}may publish}}
  for (int I = 0; I < N; ++I, Own += 64) {
    int V = Own[1];
    Own[64] = V + Top;
    Top = SHUFFLE(V, 0);
  }
}

struct Rows {
  int *First;
};

KERNEL void nextRowOfUnnamed(Rows *Table, int N) {
  int *Own = Table->First + TID, Top = 0;
#pragma unroll 4
  // expected-remark-re@+1 {{no loads batched: a shuffle {{.*}}may publish}}
  for (int I = 0; I < N; ++I, Own += 64) {
    int V = Own[1];
    Own[64] = V + Top;
    Top = SHUFFLE(V, 0);
  }
}

// The writer is in another loop.
KERNEL void twoRoles(int *A, int N) {
  int Sum = 0;
  if (TID % 2) {
    for (int I = 0; I < N; ++I)
      A[I] = Sum += SHUFFLE(I, 0);
    return;
  }
#pragma unroll 4
  // expected-remark-re@+1 {{no loads batched: a shuffle {{.*}}may publish}}
  for (int I = 0; I < N; ++I)
    Sum += SHUFFLE(Sum, 1) + A[I];
  A[N + TID] = Sum;
}

KERNEL void onlyRead(int *__restrict Out, const int *In, int N) {
#pragma unroll 4
  // expected-remark@+1 {{4 of 4 loads issued together}}
  for (int I = 0; I < N; ++I)
    Out[I * 64 + TID] = In[SHUFFLE(TID + I, I)];
}

// Moving the shuffle up would take it from between the store and the load.
KERNEL void shuffleStays(int *__restrict Out, const int *In, int N) {
  static SHARED int Row[64];
#pragma unroll 4
  // expected-remark@+1 {{no loads batched: an address}}
  for (int I = 0; I < N; ++I) {
    Row[TID] = I * TID;
    int V = In[SHUFFLE(TID + I, I)];
    Out[I * 64 + TID] = V + Row[TID ^ 1];
  }
}
