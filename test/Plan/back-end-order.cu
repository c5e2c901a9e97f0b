// ptxas moves shuffles above stores, and chooses where lanes meet again. Loops
// that a kernel may need for that to go well stay loops.
//
// RUN: %cuda -O3 %with-plugin %expect-remarks -mllvm -convergent-unroll-auto %s

#include "device.h"

static SHARED volatile int Flags[32];

#define SHUFFLES(V)                                                            \
  for (int J = 0; J < 100; ++J)                                                \
  (V) = (V) * 3 + SHUFFLE(V, 1)

// The inner loop of the spin has a bound.
KERNEL void nestedSpin(int *Out, int N, int Slots) {
  int V = TID;
  if (TID == 0) {
#pragma unroll 4
    // expected-remark@+1 {{exits kept: another lane may wait for a volatile}}
    for (int J = 0; J < N; ++J) {
      Flags[0] = J + 1;
      V = V * 3 + SHUFFLE(J, 1);
    }
  } else {
    for (bool Seen = false; !Seen;)
      for (int Slot = 0; Slot < Slots; ++Slot)
        Seen |= Flags[Slot] > 0;
  }
  Out[TID] = V;
}

// The signal is in no loop.
KERNEL void signalBetweenLoops(int *Out) {
  int V = TID;
  if (TID == 0) {
    SHUFFLES(V);
    Flags[0] = V | 1;
    SHUFFLES(V);
  } else {
    while (!Flags[0]) {
    }
  }
  Out[TID] = V;
}

// A retry waits for nobody.
KERNEL void retries(int *Largest) {
  int V = TID;
  // expected-remark@+2 {{chosen for unrolling}}
  // expected-remark@+1 {{unrolled by 100, completely}}
  SHUFFLES(V);
  int Old = *Largest;
  while (Old < V &&
         !__atomic_compare_exchange_n(Largest, &Old, V, false, __ATOMIC_RELAXED,
                                      __ATOMIC_RELAXED)) {
  }
}

KERNEL void exchangesAtShuffle(int *A, const int *__restrict In, int N) {
  for (int J = 0; J < 40; ++J)
    A[TID + J + 1] = SHUFFLE(A[TID + J], 0);
  for (int I = TID; I < N; I += BLOCK_SIZE)
    A[I] = SHUFFLE(A[I ^ 1] + In[I], 0);
}

KERNEL void readsLanes(int *__restrict Out, const int *In, int N) {
  int V = 0;
  SHUFFLES(V);
  for (int I = TID; I < N; I += BLOCK_SIZE)
    V += In[I];
  Out[TID] = V + ACTIVE_LANES();
}

KERNEL void readsLanesAfterParting(int *Out, const int *In, int N) {
#pragma unroll 4
  // expected-warning@+1 {{not unrolled by 4: __activemask() could find other}}
  for (int I = 0; I < N; ++I) {
    for (int J = TID; In[J] > I; ++J)
      if (In[J] == 77)
        return;
    Out[TID] += ACTIVE_LANES();
  }
}
