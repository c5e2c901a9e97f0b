// RUN: unroll-report --format=json %s -- %no-toolkit | %fields suggestions kind flag \
// RUN:   | grep expectation | FileCheck %s --implicit-check-not=expectation

#include "device.h"

// CHECK: quads: ["expectation", "-mllvm '-convergent-unroll-expect=quads(arg0%16,arg1%16)'"]
KERNEL void quads(float *__restrict out, const float *__restrict in, int n) {
  for (int j = 0; j < 4; ++j)
    out[TID * 4 + j] = in[TID * 4 + j] * n;
}

// CHECK: rows: ["expectation", "-mllvm '-convergent-unroll-expect=rows(arg0%16,arg1%4)'"]
KERNEL void rows(float *data, int width, int add) {
  float *row = data + TID * (long)width;
  for (int j = 0; j < 4; ++j)
    row[j] += add;
}

// No fact joins these.
KERNEL void scalars(float *out, const float *in) { out[TID] = in[TID]; }
