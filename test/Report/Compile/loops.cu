// RUN: unroll-report --format=json %s -- %no-toolkit > %t.json
// RUN: %fields loops line requested applied form stock_applied stock_form dropped reason \
// RUN:   < %t.json | FileCheck %s --implicit-check-not=': ['
// RUN: unroll-report --verbose %s -- %no-toolkit | FileCheck %s --check-prefix=TEXT

// By default, what is fine is one line.
// RUN: unroll-report %s -- %no-toolkit | FileCheck %s --check-prefix=BRIEF \
// RUN:   --implicit-check-not=remark: --implicit-check-not="kernel '"
// BRIEF: kernel 'refused'
// BRIEF-NEXT: warning: unroll full: not unrolled
// BRIEF: loops.cu: note: fine: 7 of 8 unroll pragmas honoured, {{[0-9]+}} of {{[0-9]+}} accesses ideal

#include "device.h"

KERNEL void remainder(int *a, int n) {
  // CHECK: remainder: {{\[}}[[#@LINE+6]], 4, 4, "remainder", 1, "refused", false, "all threads of a block
  // TEXT:      loops.cu:[[#@LINE-2]]: kernel 'remainder' (sm_80,
  // TEXT-NEXT: loops.cu:[[#@LINE+4]]:3: remark: unroll 4: 4 copies and a remainder (stock clang: not unrolled): all threads
  // TEXT-NEXT: [[#@LINE+3]] |   for (int i = 0;
  // TEXT-NEXT: | ^
#pragma unroll 4
  for (int i = 0; i < n; ++i) {
    a[TID] += i;
    BARRIER();
  }
}

// Stock clang makes more copies than were asked for, and does not warn.
KERNEL void too_many(int *a) {
  // CHECK: too_many: {{\[}}[[#@LINE+2]], 4, 4, "remainder", 37, "complete", false,
#pragma unroll 4
  for (int i = 0; i < 37; ++i) {
    a[TID] += i;
    BARRIER();
  }
}

KERNEL void obstacle(int *a, const int *n) {
  // CHECK: obstacle: {{\[}}[[#@LINE+5]], 2, 2, "exits-kept", 1, "refused", false,
  // TEXT: remark: unroll 2: 2 copies with their exits
  // TEXT: loops.cu:[[#@LINE+1]]:{{[0-9]+}}: note: in the way:
  int count = *(volatile const int *)n;
#pragma unroll 2
  for (int i = 0; i < count; ++i) {
    a[TID] += i;
    BARRIER();
  }
}

KERNEL void refused(int *a, int n) {
  // CHECK: refused: {{\[}}[[#@LINE+3]], "full", 1, "refused", 1, "refused", true, "{{.*}}bound
  // TEXT: warning: unroll full: not unrolled (stock clang: the same): {{.*}}bound{{.*}} ({{.+}})
#pragma clang loop unroll(full)
  for (int i = 0; i < n; ++i) {
    a[TID] += i;
    BARRIER();
  }
}

// Loops that the plugin says nothing about.
KERNEL void others(int *a, int n) {
  // CHECK: others: {{\[}}[[#@LINE+2]], "auto", 3, "complete", 3, "complete", false,
#pragma unroll
  for (int i = 0; i < 3; ++i) {
    a[TID] += i;
    BARRIER();
  }
  // CHECK: others: {{\[}}[[#@LINE+2]], 1, 1, "rolled", 1, "rolled", false, "as asked"]
#pragma nounroll
  for (int i = 0; i < n; ++i) {
    a[TID] += i;
    BARRIER();
  }
  // CHECK: others: {{\[}}[[#@LINE+2]], null, 1, "rolled", 1, "rolled", false,
  // TEXT: loops.cu:[[#@LINE+1]]:3: remark: no pragma: not unrolled
  for (int i = 0; i < n; ++i) {
    a[TID] += i;
    BARRIER();
  }
  // CHECK: others: {{\[}}[[#@LINE+2]], 4, null, "removed", null, "removed", false,
#pragma unroll 4
  for (int i = 0; i < 0; ++i)
    BARRIER();
}

KERNEL void batched(int *a, int *b, int n) {
  // CHECK: batched: {{\[}}[[#@LINE+3]], 4, 4, "complete"
  // TEXT: loops.cu:[[#@LINE+3]]:14: note: in a completely unrolled loop, no loads batched
#pragma unroll 4
  for (int i = 0; i < 4; ++i) {
    a[TID] = b[n + 256 * i + TID];
    BARRIER();
  }
}

// TEXT: 6 kernels, 8 unroll pragmas: 1 dropped (stock clang: 3)
