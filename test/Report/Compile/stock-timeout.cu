// Stock clang takes minutes over this count. The report does not wait for it.
// RUN: unroll-report --stock-timeout=0 %s -- %no-toolkit | FileCheck %s

#include "device.h"

KERNEL void k(int *a) {
#pragma unroll 1000000
  for (int i = 0; i < 2000000; ++i) {
    a[TID] += i;
    BARRIER();
  }
}

// CHECK: warning: unroll 1000000: not unrolled (stock clang: unknown): {{.*}}limit
// CHECK: note: stock clang took too long and was stopped
