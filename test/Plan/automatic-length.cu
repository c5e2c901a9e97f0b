// The automatic mode gives a loop more copies, and more registers, the surer it
// is that the loop is long.

// DEFINE: %{auto} = -O3 --config=%build/convergent-unroll-auto.cfg %as-if-capped -Werror -S %s
// RUN: %cuda %{auto} -Rpass=convergent-unroll -Rpass-missed=convergent-unroll -Xclang -verify -o %t.ptx
// RUN: FileCheck %s %if register-caps %{ --check-prefixes=CHECK,CAP %} < %t.ptx

// Nothing has been timed on AMDGPU, so LLVM's own unrolling is not outdone there.
// RUN: %hip %{auto} -Rpass=convergent-unroll -Rpass-missed=convergent-unroll -o /dev/null 2>&1 \
// RUN:   | FileCheck %s --check-prefix=AMD --implicit-check-not='too few copies'
// AMD: unrolls it already

#include "device.h"

// The other loop would pay for more registers, so it gets none, and LLVM unrolls
// the remainder as it would have unrolled the loop: 16, 8 and 1 loads.
// CHECK-LABEL:    .entry probablyLong(
// CHECK-NOT:      .maxnreg
// CHECK-COUNT-25: ld.global
// CHECK-NOT:      ld.global
KERNEL void probablyLong(int *Out, const int *In, int N) {
  int Sum = 0;
  // expected-remark@+1 {{too few copies}} expected-remark@+1 {{unrolled by 16}}
  for (int I = 0; I < N; ++I)
    Sum += In[I * 1024 + TID];
  // expected-remark@+1 {{does not wait}}
  for (int I = 0; I < N; ++I)
    Out[I * 1024 + TID] = Sum;
}

// CHECK-LABEL: .entry knownLong(
// CAP:         .maxnreg 64
KERNEL void knownLong(double *Out, const double *In) {
  double Sum = 0;
  // expected-remark@+1 {{too few copies}} expected-remark@+1 {{unrolled by 16}}
  for (int I = 0; I < 4096; ++I)
    Sum += In[I * 1024 + TID];
  Out[TID] = Sum;
}

// The sum is all that the kernel does.
// CHECK-LABEL: .entry allPairs(
// CAP:         .maxnreg 64
KERNEL void allPairs(int *Rank, const int *In, int N) {
  int Own = BLOCK * BLOCK_SIZE + TID, Below = 0;
  if (Own >= N)
    return;
  // expected-remark@+1 {{too few copies}} expected-remark@+1 {{unrolled by 16}}
  for (int I = 0; I < N; ++I)
    Below += In[I] < In[Own];
  Rank[Own] = Below;
}

// A window in an outer loop is seldom long.
KERNEL void window(int *Out, const int *In, int Rows, int N) {
  int Sum = 0;
  // expected-remark@+1 {{holds other loops}}
  for (int Row = 0; Row < Rows; ++Row)
    // expected-remark@+1 {{unrolls it already}}
    for (int I = 0; I < N; ++I)
      Sum += In[Row * 1024 + I + TID];
  Out[TID] = Sum;
}

// A stride that is written as a constant is a block's or a grid's too.
KERNEL void wholeArray(int *Out, const int *In, int N) {
  int Sum = 0;
  // expected-remark@+1 {{too few copies}} expected-remark@+1 {{unrolled by 16}}
  for (int I = TID; I < N; I += 256)
    Sum += In[I];
  Out[TID] = Sum;
}

KERNEL void rowForEachBlock(int *Out, const int *In, int N) {
  int Sum = 0;
  // expected-remark@+1 {{unrolls it already}}
  for (int I = TID; I < N; I += 256)
    Sum += In[BLOCK * N + I];
  Out[TID] = Sum;
}

// Sixteen conditional loads would cost resident threads.
KERNEL void conditionalSum(int *Out, const int *In, int Width, int N) {
  int Sum = 0;
  // expected-remark@+1 {{its stride keeps}} expected-remark@+1 {{unrolled by 8}}
  for (int I = BLOCK; I < N; I += GRID_SIZE)
    Sum += TID < Width ? In[I * Width + TID] : 0;
  Out[TID] = Sum;
}

KERNEL void longInnerSum(int *Out, const int *In, int Rows) {
  // expected-remark@+1 {{holds other loops}}
  for (int Row = 0; Row < Rows; ++Row) {
    int Sum = 0;
    // expected-remark@+1 {{too few copies}} expected-remark@+1 {{unrolled by 16}}
    for (int I = 0; I < 4096; ++I)
      Sum += In[(Row + I) * 1024 + TID];
    Out[Row * 1024 + TID] = Sum;
  }
}

// Time steps are worth a few registers beyond what keeps all threads resident.
KERNEL void timeSteps(double *Out, const double *__restrict In, int N) {
  double X = Out[TID], Y = X * X, Z = X * Y, W = Y * Z, V = Z * W;
  // expected-remark@+1 {{does not wait}}
  for (int I = 0; I < N; ++I)
    Out[I * 1024 + TID] = 0;
  // expected-remark@+1 {{too large for LLVM}} expected-remark@+1 {{unrolled by 4}}
  for (int I = 0; I < N; ++I) {
    double Force = In[I * 1024 + TID], Drag = In[I * 1024 + 512 + TID];
#define MIX X += Y * Force, Y += Z * Drag, Z += W * X, W += V * Y, V += X * Z;
    MIX MIX MIX MIX MIX
  }
  Out[TID] = X + Y + Z + W + V;
}

// The plugin moves no load past a global atomic, but ptxas does.
// CHECK-LABEL:   .entry histogram(
// CHECK-COUNT-9: {{atom|red}}.global
KERNEL void histogram(int *Bins, const unsigned char *In, int N) {
  // expected-remark@+1 {{its stride keeps}} expected-remark@+1 {{unrolled by 8}}
  for (int I = TID; I < N; I += BLOCK_SIZE)
    __atomic_fetch_add(&Bins[In[I]], 1, __ATOMIC_RELAXED);
}

// No load moves, but the branch would cost as much as the body.
// CHECK-LABEL:   .entry tinyVote(
// CHECK-COUNT-9: vote.sync
#ifdef __NVPTX__
KERNEL void tinyVote(unsigned *Out, const int *In, int N) {
  // expected-remark@+1 {{a shuffle or asm}} expected-remark@+1 {{unrolled by 8}}
  for (int I = 0; I < N; ++I)
    Out[TID] = __nvvm_vote_ballot_sync(~0U, In[TID] > 0);
}
#endif

// LLVM would leave this rolled: it knows a small bound, but not the count.
// CHECK-LABEL:   .entry eightAtMost(
// CHECK-COUNT-8: ld.global
KERNEL void eightAtMost(int *Out, const int *In) {
  int Sum = 0;
  // expected-remark@+1 {{small constant}} expected-remark@+1 {{unrolled by 8, completely}}
  for (int I = TID; I < 1024; I += 128)
    Sum += In[I];
  Out[TID] = Sum;
}

// A block shares out a row in a few steps.
KERNEL void rowWithShuffle(int *Out, const int *In, int N) {
  int Sum = 0;
  // expected-remark@+1 {{a shuffle or asm}} expected-remark@+1 {{unrolled by 4}}
  for (int I = 0; I < N; I += BLOCK_SIZE)
    Sum += SHUFFLE(In[I + TID], 0);
  Out[TID] = Sum;
}
