// A bound in memory is read once, if nobody can change it during the loop.
//
// RUN: %cuda %with-plugin %expect-remarks -O3 %s
// RUN: %cuda %with-plugin %expect-remarks -Oz %s
// RUN: %hip %with-plugin %expect-remarks -O2 %s

#include "device.h"

SHARED int Tile[256];

KERNEL void row(int *Out, const int *Starts) {
#pragma unroll 4
  // expected-remark@+1 {{remainder: all threads of}}
  for (int I = Starts[BLOCK]; I < Starts[BLOCK + 1] / Starts[0]; ++I)
    exchange(Tile, I);
  Out[TID] = Tile[TID];
}

KERNEL void broadcast(int *Out, const int *Ends) {
  SHARED int End;
  if (TID == 0)
    End = Ends[BLOCK];
  BARRIER();
#pragma unroll 4
  // expected-remark@+1 {{remainder: all threads of}}
  for (int I = 0; I < End; ++I)
    exchange(Out, I);
}

KERNEL void mayAlias(int *Out, const int *Ends) {
  BARRIER();
#pragma unroll 4
  // expected-remark@+1 {{exits kept: its trip count cannot}}
  for (int I = 0; I < Ends[BLOCK]; ++I)
    exchange(Out, I);
}

KERNEL void growingQueue(int *Out) {
  SHARED int End;
  End = 1;
  BARRIER();
#pragma unroll 4
  // expected-remark@+1 {{exits kept: its trip count cannot}}
  for (int I = 0; I < End; ++I) {
    exchange(Out, I);
    if (TID == 0)
      End = Out[1];
    BARRIER();
  }
}

KERNEL void writtenAside(int *Out, const int *In) {
  SHARED int End;
  if (TID == 0) {
    End = In[0];
    BARRIER();
    BARRIER();
    End = In[1];
    return;
  }
  BARRIER();
#pragma unroll 4
  // expected-remark@+1 {{exits kept: its trip count cannot}}
  for (int I = 0; I < End; ++I)
    exchange(Tile, I);
  Out[TID] = Tile[TID];
}

// The second warp is two barriers ahead.
KERNEL void writtenOnTheWay(int *Out, int Helps) {
  SHARED int End;
  if (TID >= 64) {
    BARRIER();
    BARRIER();
    End = Out[0];
    if (!Helps)
      return;
  }
  BARRIER();
#pragma unroll 4
  // expected-remark@+1 {{exits kept: its trip count cannot}}
  for (int I = 0; I < End; ++I)
    exchange(Tile, I);
  Out[TID] = Tile[TID];
}

static DEVICE __attribute__((noinline)) void runAhead(int Thread) {
  if (Thread >= 64) {
    BARRIER();
    BARRIER();
  }
}
KERNEL void aheadInCallee(int *Out) {
  SHARED int End;
  runAhead(TID);
  if (TID == 64)
    End = Out[0];
  BARRIER();
#pragma unroll 4
  // expected-remark@+1 {{exits kept: its trip count cannot}}
  for (int I = 0; I < End; ++I)
    exchange(Tile, I);
  Out[TID] = Tile[TID];
}

KERNEL void polled() {
  SHARED volatile int End;
#pragma unroll 4
  // expected-remark@+1 {{exits kept: its trip count cannot}}
  for (int I = 0; I < End; ++I)
    exchange(Tile, I);
}

KERNEL void announced(const int *End, int *Flags) {
#pragma unroll 4
  // expected-remark@+1 {{exits kept: its trip count cannot}}
  for (int I = 0; I < *End; ++I)
    exchange(Tile, __atomic_load_n(Flags + I, __ATOMIC_ACQUIRE));
}
