// Leaving a scope by a jump makes stock LLVM drop a loop's metadata. However a
// loop is written, it keeps its count, its promise and its key.
//
// REQUIRES: frontend
// DEFINE: %{flags} = -O3 %with-plugin %with-frontend %s
// RUN: %cuda %{flags} %expect-remarks -DPRAGMA='"unroll 4"'
// RUN: %hip %{flags} %expect-remarks -DPRAGMA='"unroll 4"'
//
// RUN: %cuda %{flags} -w -S -emit-llvm -o %t.ll -DPRAGMA='"none"' \
// RUN:   -mllvm -convergent-unroll-list-loops -fno-caret-diagnostics \
// RUN:   -Rpass-analysis=convergent-unroll 2>&1 | grep 'loop .*@' | count 9
// RUN: not grep -e convergent_unroll -e 'call.*sideeffect' %t.ll

#include "device.h"

struct Guard {
  int *Count;
  DEVICE ~Guard() { ++Count[TID]; }
};

static DEVICE int read(const int *In, int I) {
  BARRIER();
  return In[I];
}

#define LOOP _Pragma(PRAGMA)

KERNEL void breaks(int *Out, const int *In, int N) {
  int I = 0;
  // expected-remark@+1 {{unrolled by 4}}
  LOOP while (I < N) {
    int V = read(In, I++);
    if (V < 0)
      break;
    Out[TID] += V;
  }
}

KERNEL void continues(int *Out, const int *In, int N) {
  int I = 0;
  // expected-remark@+1 {{unrolled by 4 with a remainder}}
  LOOP while (I < N) {
    int V = read(In, I++);
    if (V < 0)
      continue;
    Out[TID] += V;
  }
}

// No back edge has the metadata: clang leaves it on the jump to the clean-up.
KERNEL void onlyContinues(int *Out, const int *In) {
  // expected-remark@+1 {{unrolled by 4}}
  LOOP for (int I = 0;;) {
    Guard Counted{Out};
    if (read(In, I++) >= 0)
      continue;
    break;
  }
}

KERNEL void endless(int *Out, const int *In) {
  // expected-remark@+1 {{unrolled by 4}}
  LOOP for (;;) {
    Guard Counted{Out};
    if (read(In++, 0) < 0)
      return;
  }
}

KERNEL void declares(int *Out, const int *In, int N) {
  // expected-remark@+1 {{unrolled by 4}}
  LOOP while (int Left = N--) Out[TID] += read(In, Left);
}

KERNEL void switches(int *Out, const int *In, int N) {
  // expected-remark@+1 {{unrolled by 4}}
  LOOP for (int I = 0; I < N;) {
    switch (int V = read(In, I++)) {
    case 1:
      continue;
    case 2:
      return;
    default:
      Out[TID] += V;
    }
  }
}

KERNEL void testsLast(int *Out, const int *In) {
  // expected-remark@+1 {{unrolled by 4}}
  LOOP do {
    int V = read(In++, 0);
    if (V < 0)
      break;
    Out[TID] += V;
  }
  while (true)
    ;
}

static DEVICE int search(const int *In, int N) {
  // expected-remark@+1 {{unrolled by 4}}
  LOOP while (N > 0) {
    int V = read(In, --N);
    if (V < 0)
      return V;
  }
  return 0;
}
KERNEL void inlined(int *Out, const int *In, int N) {
  Out[TID] = search(In, N);
}

KERNEL void promises(int *Out, const int *In, int N) {
  int I = 0;
#pragma ivdep
  // expected-remark@+1 {{4 of 4 loads issued together}}
  LOOP while (I < N) {
    int At = I++ * 64 + TID;
    int V = In[At];
    if (V < 0)
      continue;
    Out[At] = V;
  }
}
