// Types keep accesses apart only where no common object is in sight.

// RUN: %cuda -O3 %with-plugin %expect-remarks %s

#include "device.h"

KERNEL void sameWord(unsigned *Data, unsigned *Out, int N) {
  unsigned Sum = 0;
#pragma unroll 4
  // expected-remark@+1 {{no loads batched: a store}}
  for (int I = 0; I < N; ++I) {
    unsigned *Word = Data + I * 32 + TID;
    *(unsigned short *)Word = 7;
    Sum += *Word;
  }
  Out[TID] = Sum;
}

KERNEL void anyWord(unsigned *Data, unsigned *Out, int N, int Half) {
  unsigned Sum = 0;
#pragma unroll 4
  // expected-remark@+1 {{no loads batched: a store}}
  for (int I = 0; I < N; ++I) {
    ((unsigned short *)Data)[I * Half] = 7;
    Sum += Data[I * 32 + TID];
  }
  Out[TID] = Sum;
}

KERNEL void twoArrays(unsigned *Data, unsigned short *Halves, int N) {
  unsigned Sum = 0;
#pragma unroll 4
  // expected-remark@+1 {{4 of 4 loads}}
  for (int I = 0; I < N; ++I)
    Halves[I * 32 + TID] = Sum += Data[I * 32 + TID];
}

extern SHARED int Words[];

static DEVICE __attribute__((noinline)) short *halvesOfRow(int Row) {
  return (short *)Words + Row * 64;
}

// Dynamic shared memory takes any type, even where its name is out of sight.
KERNEL void dynamicShared(const int *__restrict In, int *__restrict Out, int N,
                          int Row) {
  short *Halves = halvesOfRow(Row);
  int Sum = 0;
#pragma unroll 4
  // expected-remark@+1 {{no loads batched: an address}}
  for (int I = 0; I < N; ++I) {
    Halves[I * 64 + TID] = I;
    Sum += In[Words[I * 32 + TID]];
  }
  Out[TID] = Sum;
}
