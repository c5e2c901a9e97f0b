// With --link, `extern __shared__` names may be arrays of another file.

// RUN: %hip -fgpu-rdc -O0 -S -emit-llvm %s -o %t.before.ll
// RUN: %hip -fgpu-rdc -O0 -S -emit-llvm %s -o %t.after.ll -DAFTER
// RUN: %hip -fgpu-rdc -O0 -S -emit-llvm %s -o %t.other.ll -DOTHER
// DEFINE: %{check} = unroll-check %t.before.ll %t.after.ll --arg=i32[64]
// RUN: %{check} | FileCheck %s --check-prefix=DYNAMIC
// RUN: not %{check} --link=%t.other.ll | FileCheck %s --check-prefix=LINKED
// RUN: not %{check} --link=%t.before.ll 2>&1 | FileCheck %s --check-prefix=TWICE
// RUN: not %{check} --link=%t.missing 2>&1 | FileCheck %s --check-prefix=MISSING

// DYNAMIC: merged{{.*}}: same
// LINKED: merged{{.*}}: different: results change: byte 0 of argument 0 was 1 and is 2
// TWICE: unroll-check: error: {{.*}} multiply defined
// MISSING: unroll-check: error: {{.*}}.missing

#include "swap.h"

#ifdef OTHER
SHARED int a[64], b[64];
#else
extern SHARED int a[], b[];
KERNEL void merged(int *out) {
  a[TID] = 1;
  CHOOSE(b, a)[TID] = 2;
  out[TID] = a[TID];
}
#endif
