// Lanes that exchange data with no barrier rely on staying together.
//
// RUN: %hip -O3 %with-plugin %s -S -emit-llvm -o /dev/null \
// RUN:   -Rpass=convergent-unroll -Xclang -verify=both,amd
// RUN: %cuda -O3 %with-plugin %s -S -emit-llvm -o /dev/null \
// RUN:   -Rpass=convergent-unroll -Xclang -verify=both,nv

#include "device.h"

KERNEL void throughVolatile(int *Out, const int *Ends) {
  static SHARED volatile int Row[64];
  int N = Ends[TID];
#pragma unroll 4
  // amd-remark@+2 {{the active lanes vote}}
  // nv-remark@+1 {{exits kept: a volatile access ties the warp together}}
  for (int I = 0; I < N; ++I) {
    Row[TID] = I * TID;
    Out[I * 64 + TID] = Row[TID / 2];
  }
}

KERNEL void throughFence(int *Out, const int *Ends) {
  static SHARED int Row[64];
  int N = Ends[TID];
#pragma unroll 4
  // amd-remark@+2 {{the active lanes vote}}
  // nv-remark@+1 {{exits kept: a fence ties the warp together}}
  for (int I = 0; I < N; ++I) {
    Row[TID] = I * TID;
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
    Out[I * 64 + TID] = Row[TID / 2];
  }
}

// Atomic updates come in any order anyway.
KERNEL void histogram(int *Bins, const int *Ends) {
  int N = Ends[TID];
#pragma unroll 4
  // both-remark@+1 {{with a remainder: no operation in it ties threads}}
  for (int I = 0; I < N; ++I)
    __atomic_fetch_add(&Bins[I % 7], 1, __ATOMIC_RELAXED);
}
