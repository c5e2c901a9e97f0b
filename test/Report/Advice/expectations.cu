// RUN: unroll-report --format=json %s -- %no-toolkit | %fields suggestions kind flag \
// RUN:   | grep '"expectation"' | FileCheck %s --implicit-check-not=expectation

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

// Only the last stores would be wide, and the time goes into the loop.
KERNEL void long_gather(float *__restrict out, const float *__restrict in,
                        const int *__restrict index, int n) {
  float sum = 0;
  for (int i = 0; i < n; ++i)
    sum += in[index[i * 256 + TID]];
  for (int j = 0; j < 4; ++j)
    out[TID * 4 + j] = sum + j;
}

// A loop that moves less than the wide accesses does not hide them.
// CHECK: short_set_up: ["expectation",
KERNEL void short_set_up(float *__restrict out, const float *__restrict in,
                         const float *__restrict scales, int n) {
  float scale = 0;
  for (int i = TID; i < n; i += BLOCK_SIZE)
    scale += scales[i];
  for (int j = 0; j < 4; ++j)
    out[TID * 4 + j] = in[TID * 4 + j] * scale;
}

// CHECK: wide_in_loop: ["expectation",
KERNEL void wide_in_loop(float *__restrict out, const float *__restrict in,
                         int n) {
  for (int i = TID; i < n; i += BLOCK_SIZE)
    out[i] = in[4 * i] + in[4 * i + 1] + in[4 * i + 2] + in[4 * i + 3];
}

// This is too large to inline, but for the version's own copy, which has one
// caller. Its accesses are wide in both.
typedef float Quad __attribute__((ext_vector_type(4)));
DEVICE void scale_all(Quad *data, float scale) {
#pragma unroll
  for (int j = 0; j < 700; ++j)
    data[j * 256] *= scale;
}
KERNEL void wide_in_callee(Quad *data, float scale) {
  scale_all(data + TID, scale);
}
