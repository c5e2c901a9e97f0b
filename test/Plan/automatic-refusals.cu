// Loops that the automatic mode would choose but for one thing.

// RUN: %cuda -O3 --config=%build/convergent-unroll-auto.cfg %as-if-capped -S -emit-llvm -o /dev/null %s \
// RUN:   -Rpass=convergent-unroll -Rpass-missed=convergent-unroll -Xclang -verify

#include "device.h"

#define STRIDED(I, N) for (int I = TID; I < N; I += BLOCK_SIZE)
#define FOLDS(X, I) X = X * X + (I * I + 1.0F)

KERNEL void inCountedLoop(float *Out, const float *__restrict In, int N) {
  float X = Out[TID];
#pragma unroll 2
  // expected-remark@+1 {{unrolled by 2}}
  for (int Row = 0; Row < N; ++Row) {
    // expected-remark@+1 {{does not wait for global memory}}
    for (int I = 0; I < 100; ++I)
      FOLDS(X, I);
    // expected-remark@+1 {{a loop around it is given a count}}
    STRIDED(I, N) { X += In[Row + I]; }
  }
  Out[TID] = X;
}

KERNEL void __attribute__((minsize)) small(float *Out, const float *In, int N) {
  float X = Out[TID];
  // expected-remark@+1 {{optimised for size}}
  STRIDED(I, N) { X += In[I]; }
  Out[TID] = X;
}

DEVICE __attribute__((noduplicate)) void once();

KERNEL void cannotBeCopied(float *Out, const float *In, int N) {
  float X = Out[TID];
  // expected-remark@+1 {{it calls a noduplicate function}}
  STRIDED(I, N) {
    X += In[I];
    once();
  }
  Out[TID] = X;
}

// Another pragma's request would be copied along with the loop.
KERNEL void distributed(float *Out, const float *In, int N) {
  float X = Out[TID];
#pragma clang loop distribute(enable)
  // expected-warning@+1 1+ {{loop not distributed}}
  STRIDED(I, N) { X += In[I]; }
  Out[TID] = X;
}

// The array stays in memory all the same.
KERNEL void indexedByData(float *Out) {
  float Row[20], X = Out[TID];
  // expected-remark@+1 {{trip count is a small constant}} expected-remark@+1 {{by 20, completely}}
  for (int I = 0; I < 20; ++I) {
    X = X * X / (X + I) + 1 / (X - I) + 2 / (X * I);
    Row[I] = X = X * X / (X + I) + 1 / (X - I);
  }
  Out[TID] = Row[TID];
}

// No two of the arrays, but all of them, are too large for 64 registers.
KERNEL void manyArrays(float *Out, int N) {
  float X = Out[TID], A[16], B[16], C[16], D[16], E[16];
  // expected-remark@+1 {{does not wait for global memory}}
  for (int I = 0; I < 100; ++I)
    FOLDS(X, I);
  for (int I = 0; I < 16; ++I)
    A[I] = B[I] = C[I] = D[I] = E[I] = X + I;
  Out[TID] = A[N] + B[N + 1] + C[N + 2] + D[N + 3] + E[N + 4];
}

// Without the back edge, ptxas could move a shuffle above the store that its
// partner waits for.
KERNEL void signalsPartner(int *Out, volatile int *Flag) {
  int X = TID;
  // expected-remark@+1 {{does not wait for global memory}}
  for (int I = 0; I < 67; ++I) {
    X = SHUFFLE(I, 1) + X * I;
    *Flag = I + 1;
  }
  // LLVM 19 gives no remark on this loop.
  // expected-remark@+1 0-1 {{does not wait for global memory}}
  while (TID == 1 && !Flag[1]) {
  }
  Out[TID] = X;
}
