// A callee's loops and accesses belong to the kernels that call it.
// RUN: unroll-report --format=json %s -- %no-toolkit > %t.json
// RUN: %fields loops line applied form < %t.json | FileCheck %s --implicit-check-not=:
// RUN: %fields accesses line kind transactions called_from.line < %t.json \
// RUN:   | FileCheck %s --check-prefix=ACCESS --implicit-check-not=:

#include "device.h"

DEVICE __attribute__((noinline)) void outlined(int *a, int index) {
#pragma unroll 2
  for (int i = 0; i < 100; ++i) {
    a[index] = i;
    BARRIER();
  }
}

// Each kernel has its own decision, and neither has that of the copy that
// stays for other files.
DEVICE __attribute__((used, always_inline)) void inlined(int n) {
#pragma unroll 4
  for (int i = 0; i < n; ++i)
    BARRIER();
}

DEVICE int recursive(const int *a, int n) {
  return n < 2 ? n : recursive(a, n - 1) * recursive(a, n - 2);
}

// CHECK: dense: [11, 2, "exact"]
// CHECK: dense: [21, 4, "exact"]
// ACCESS: dense: [12, "store", 4, [[#@LINE+2]]]
KERNEL void dense(int *a, int n) {
  outlined(a, TID);
  inlined(4 * n);
}

// CHECK: strided: [11, 2, "exact"]
// CHECK: strided: [21, 4, "remainder"]
// ACCESS: strided: [12, "store", 8, [[#@LINE+2]]]
KERNEL void strided(int *a, int n) {
  outlined(a, 2 * TID);
  inlined(n);
}

KERNEL void unrelated(int *a, int n) {
  if (recursive(a, n))
    BARRIER();
}
