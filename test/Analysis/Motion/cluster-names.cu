// LLVM believes that mapa keeps no copy of its argument, although it returns one.

// RUN: %cuda --no-offload-arch=sm_80 --offload-arch=sm_90 -O3 %with-plugin %expect-remarks %s

#include "device.h"

static DEVICE int walk(int *Own, int *Mapped, const int *In, int N) {
  int Sum = 0;
#pragma unroll 2
  // expected-remark-re@+1 2 {{2 of 4 loads issued together: a store on line {{[0-9]+}} may alias}}
  for (int I = TID; I < N; I += BLOCK_SIZE) {
    Own[I] = In[I];
    Sum += Mapped[I];
  }
  return Sum;
}

// The variable's address seems never to be taken.
KERNEL void variable(int *Out, const int *__restrict In, int N) {
  SHARED int Row[4096];
  Out[TID] = walk(Row, (int *)__nvvm_mapa(Row, 0), In, N) + Row[0];
}

// The inliner puts the two pointers in scopes that keep them apart.
static DEVICE int walkRestricted(int *__restrict Own, const int *In, int N) {
  return walk(Own, (int *)__nvvm_mapa(Own, 0), In, N);
}

KERNEL void restricted(int *Out, const int *__restrict In, int N, int Start) {
  SHARED int Row[4096];
  Out[TID] = walkRestricted(Row + Start, In, N);
}
