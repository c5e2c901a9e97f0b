// RUN: unroll-report --format=json %s -- %no-toolkit > %t.json
// RUN: %fields suggestions kind line object pragma change < %t.json | grep -v '\["unroll"' \
// RUN:   | FileCheck %s --implicit-check-not=': ['
// RUN: %fields kernels suggestions < %t.json | FileCheck %s --check-prefix=NONE

// The list comes first, and the array on the stack heads it.
// RUN: unroll-report %s -- %no-toolkit > %t.txt
// RUN: head -n 4 %t.txt | FileCheck %s --check-prefix=TEXT
// TEXT:      suggestion 1: 'sums' (48 bytes) stays on the stack, because the counter of the loop on line
// TEXT-NEXT: for (int j = 0;
// TEXT:      try: put '#pragma unroll' before the loop

// The flag that it gives does what it says, and so do the other changes.
// RUN: grep -o -m 1 -e '-mllvm [^ ]*=full' %t.txt > %t.flag
// RUN: xargs -a %t.flag unroll-report --format=json %s -- %no-toolkit -DPADDING=1 -DRESTRICT=__restrict__ %as-if-capped \
// RUN:   | %fields suggestions kind | grep -v '\["unroll"' | FileCheck %s --check-prefix=MENDED --implicit-check-not=:
// MENDED: picked: ["stack-array"]
// MENDED: open_ended: ["stack-array"]
// MENDED: strided: ["coalescing"]

#include "device.h"

#ifndef PADDING
#define PADDING 0
#define RESTRICT
#endif

// NONE: fine: {{\[\[\]\]}}
KERNEL void fine(float *out, const float *in) { out[TID] = in[TID]; }

KERNEL void counted(int *out, int n) {
  int sums[12];
#pragma unroll
  for (int j = 0; j < 12; ++j)
    sums[j] = out[j * 256 + TID];
  // CHECK: counted: ["stack-array", [[#@LINE+1]], "sums", "#pragma unroll",
  for (int j = 0; j < 12; ++j) {
#pragma unroll
    for (int lane = 0; lane < 32; ++lane)
      sums[j] += SHUFFLE(sums[j], lane) / (n + lane);
    out[j * 256 + TID] = sums[j];
  }
}

// No pragma helps these two, and none is offered.
KERNEL void picked(int *out, int n) {
  int row[4] = {n, n * n, out[0], out[1]};
  // CHECK: picked: ["stack-array", [[#@LINE+1]], "row", null, "choose the element
  out[TID] = row[TID % 4];
}

KERNEL void open_ended(int *out, int n) {
  int row[4] = {n, n * n, out[0], out[1]};
  // CHECK: open_ended: ["stack-array", [[#@LINE+1]], "row", null, "run the loop to a constant bound
  for (int j = 0; j < n; ++j)
    out[TID] = SHUFFLE(row[j], 0);
}

KERNEL void columns(float *out) {
  SHARED volatile float tile[32][32 + PADDING];
  // CHECK: columns: ["bank-conflict", [[#@LINE+1]], "tile", null, "pad the rows of 'tile' to 33 elements"]
  out[TID] = tile[TID % 32][TID / 32];
}

KERNEL void strided(float *out) {
  // CHECK: strided: ["coalescing", [[#@LINE+1]], "out", null,
  out[TID * 32] = 0;
}

// Which threads share a warp is a guess here, so there is no advice.
KERNEL void unknown_shape(float *out) {
  out[TID * 32 + __nvvm_read_ptx_sreg_tid_y()] = 0;
}

KERNEL void accumulates(float *RESTRICT out, const float *RESTRICT in, int n) {
  // CHECK: accumulates: ["restrict", [[#@LINE+1]], "out", null, "if they never overlap, declare 'out' and 'in' __restrict__"]
  for (int i = 0; i < n; ++i)
    out[TID] += in[i * 256 + TID];
}
