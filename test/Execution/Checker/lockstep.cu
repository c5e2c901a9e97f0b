// With --lockstep, a shuffle orders memory, and a warp's lanes take each
// volatile access together.

// DEFINE: %{check} = not unroll-check %t.before.ll %t.after.ll --block=32 --arg=i32[64]
// RUN: %cuda -O0 -S -emit-llvm %s -o %t.before.ll
// RUN: %cuda -O0 -S -emit-llvm %s -o %t.after.ll -DAFTER
// RUN: %{check} --lockstep | FileCheck %s
// RUN: %{check} --kernel=past_shuffle | FileCheck %s --check-prefix=APART
// RUN: %{check} --lockstep --kernel=scan --print-memory | FileCheck %s --check-prefix=SUMS
// RUN: %hip -O0 -S -emit-llvm %s -o %t.before.ll
// RUN: %hip -O0 -S -emit-llvm %s -o %t.after.ll -DAFTER
// RUN: %{check} --lockstep | FileCheck %s

#include "swap.h"

// CHECK: past_shuffle{{.*}}: different: newly undefined: data race
// APART: past_shuffle{{.*}}: undefined: data race
KERNEL void past_shuffle(int *a) {
  a[TID] = TID;
  SWAP((void)SHUFFLE(0, 0), a[32 + TID] = a[TID ^ 1]);
}

// CHECK: beside_shuffle{{.*}}: same
KERNEL void beside_shuffle(int *a) {
  a[TID] = TID;
  SWAP((void)SHUFFLE(0, 0), a[32 + TID] = a[TID]);
}

static DEVICE void addUp(volatile int *a) {
  a[TID] = 1;
  for (int d = 1; d < 32; d *= 2)
    if (TID >= d)
      a[TID] += a[TID - d];
}

// Lanes that are sent to different copies no longer see each other's steps.
// CHECK: scan{{.*}}: different: results change
// SUMS: argument 0: 1 2 3 4 5 6 7 8 9 10
KERNEL void scan(int *a) {
  if (CHOOSE(true, TID % 2))
    addUp(a);
  else
    addUp(a);
}
