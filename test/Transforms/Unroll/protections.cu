// Later passes must not do to the copies what they could not do to the loop.
//
// RUN: %cuda -O3 %with-plugin -S %s -o - | FileCheck %s
//
// DEFINE: %{ir} = %cuda -O3 -S -emit-llvm %s
// RUN: %{ir} -Xclang -disable-llvm-passes -o %t.written.ll
// RUN: %{ir} %with-plugin -mllvm -convergent-unroll-auto -o %t.auto.ll
// RUN: unroll-check %t.written.ll %t.auto.ll --block=32 --arg='i32[64]' \
// RUN:   --kernel=innerLoop,innerLoopOfCallee

#include "device.h"

#define NOINLINE __attribute__((noinline))

/// As clang's own `__ldcg`: with no `volatile` and no clobber.
static DEVICE int loadCached(const int *Address) {
  int Value;
  asm("ld.global.cg.s32 %0, [%1];" : "=r"(Value) : "l"(Address));
  return Value;
}

// CHECK-LABEL:   .entry rereads(
// CHECK-COUNT-4: ld.global.cg
KERNEL void rereads(int *A, int Steps) {
#pragma unroll 4
  for (int Step = 0; Step < 4 * Steps; ++Step) {
    int V = loadCached(&A[TID ^ 1]);
    BARRIER();
    A[TID] = V + 1;
    BARRIER();
  }
}

// CHECK-LABEL:   .entry rereadsCompletely(
// CHECK-COUNT-3: ld.global.cg
KERNEL void rereadsCompletely(int *A) {
#pragma unroll 4
  for (int Step = 0; Step < 3; ++Step)
    A[TID] = loadCached(&A[TID]) * 3;
}

static DEVICE NOINLINE int loadInCallee(const int *Address) {
  return loadCached(Address);
}

// CHECK-LABEL:   .entry rereadsInCallee(
// CHECK-COUNT-4: call.uni
KERNEL void rereadsInCallee(int *A, int Steps) {
#pragma unroll 4
  for (int Step = 0; Step < 4 * Steps; ++Step)
    A[TID] = loadInCallee(&A[TID]) * 3;
}

// CHECK-LABEL:   .entry takesTickets(
// CHECK-COUNT-4: atom.global.add
KERNEL void takesTickets(int *Next, int *Out, int Steps) {
#pragma unroll 4
  for (int Step = 0; Step < 4 * Steps; ++Step) {
    int Ticket;
    asm("atom.global.add.s32 %0, [%1], 1;" : "=r"(Ticket) : "l"(Next));
    Out[Ticket] = Step;
  }
}

// The asm is outside the loop that the plugin unrolls.
// CHECK-LABEL:   .entry rereadsAround(
// CHECK-COUNT-3: ld.global.cg
KERNEL void rereadsAround(int *A) {
  for (int Step = 0; Step < 3; ++Step) {
    int V = loadCached(&A[TID]);
#pragma unroll 2
    for (int Lane = 0; Lane < 2; ++Lane)
      V += SHUFFLE(V, Lane);
    A[TID] = V;
  }
}

// Only a shuffle lies between a lane's store and its neighbour's load.
// CHECK-LABEL:   .entry exchangesAtShuffle(
// CHECK-COUNT-8: ld.volatile.global
KERNEL void exchangesAtShuffle(int *A, int Steps) {
  int *Own = A + 4 * TID;
#pragma unroll 4
  for (int Step = 0; Step < 4 * Steps; ++Step)
    Own[Step + 6] = SHUFFLE(Own[Step] + Own[Step + 2], 0);
}

// Asm that only computes is still merged.
// CHECK-LABEL: .entry computes(
// CHECK:       brev
// CHECK-NOT:   brev
// CHECK:       ret;
KERNEL void computes(int *Out, int X, int Steps) {
#pragma unroll 4
  for (int Step = 0; Step < 4 * Steps; ++Step) {
    int Reversed;
    asm("brev.b32 %0, %1;" : "=r"(Reversed) : "r"(X));
    Out[Step] = Reversed;
  }
}

#define MIX(V)                                                                 \
  ((V) ^= (V) >> 16, (V) *= 0x7feb352dU, (V) ^= (V) >> 15, (V) *= 0x846ca68bU)

// With the inner loop gone, LICM would take its loads out of the outer one.
KERNEL void innerLoop(unsigned *__restrict A) {
  unsigned *Own = A + TID;
  for (int Step = 0; Step < 50; ++Step) {
    unsigned V = 0;
    for (int J = 1; J <= 16; ++J)
      V += Own[J], MIX(V), MIX(V), MIX(V);
    BARRIER();
    *Own = V;
    BARRIER();
  }
}

static DEVICE unsigned mixNeighbours(const unsigned *Own) {
  unsigned V = 0;
#pragma unroll 16
  for (int J = 1; J <= 16; ++J)
    V += Own[J], MIX(V);
  return V;
}

KERNEL void innerLoopOfCallee(unsigned *__restrict A) {
  for (int Step = 0; Step < 50; ++Step) {
    unsigned V = mixNeighbours(A + TID);
    BARRIER();
    A[TID] = V;
    BARRIER();
  }
}
