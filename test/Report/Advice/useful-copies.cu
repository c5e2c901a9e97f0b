// The automatic mode unrolls all of these loops. The report passes that on only
// where the copies could make the kernel faster.

// RUN: unroll-report --format=json %s -- %no-toolkit -mllvm -convergent-unroll-auto \
// RUN:   | %fields loops applied | FileCheck %s --check-prefix=AUTO
// AUTO-COUNT-10: {{: \[(2|4|8|16)\]}}

// RUN: unroll-report --format=json %s -- %no-toolkit | %fields suggestions kind \
// RUN:   | grep unroll | FileCheck %s --check-prefixes=CHECK,ANY-BLOCK --implicit-check-not=unroll
// RUN: unroll-report --format=json --block=256 %s -- %no-toolkit | %fields suggestions kind \
// RUN:   | grep unroll | FileCheck %s --implicit-check-not=unroll

#include "device.h"

#define FOR_BLOCK(i, first, n) for (int i = first; i < n; i += BLOCK_SIZE)

KERNEL void global_bins(int *bins, const int *__restrict in, int n) {
  FOR_BLOCK(i, TID, n) { __nvvm_atom_add_gen_i(bins + in[i], 1); }
}

// CHECK: shared_bins: ["unroll"]
KERNEL void shared_bins(int *out, const int *__restrict in, int n) {
  SHARED int bins[256];
  FOR_BLOCK(i, TID, n) { __nvvm_atom_add_gen_i(bins + in[i], 1); }
  BARRIER();
  out[TID] = bins[TID];
}

// CHECK: rare_atomic: ["unroll"]
KERNEL void rare_atomic(int *found, const int *__restrict in, int n) {
  FOR_BLOCK(i, TID, n) {
    if (in[i] == 42)
      __nvvm_atom_add_gen_i(found, 1);
  }
}

struct alignas(16) Quad {
  float x, y, z, w;
};

KERNEL void scalar_tail(float *out, const float *in, int n) {
  const Quad q = reinterpret_cast<const Quad *>(in)[TID];
  float sum = q.x + q.y + q.z + q.w;
  FOR_BLOCK(i, n / 4 * 4 + TID, n) { sum += in[i]; }
  out[TID] = sum;
}

// CHECK: other_array: ["unroll"]
KERNEL void other_array(float *out, const Quad *first, const float *in, int n) {
  float sum = first[TID].x;
  FOR_BLOCK(i, TID, n) { sum += in[i]; }
  out[TID] = sum;
}

// A field is less aligned than its struct, but is no part of a tail.
// CHECK: field: ["unroll"]
KERNEL void field(float *out, const Quad *in, int n) {
  float sum = in[0].x;
  FOR_BLOCK(i, TID, n) { sum += in[i].y; }
  out[TID] = sum;
}

// CHECK: vectors: ["unroll"]
KERNEL void vectors(float *out, const float *in, int n) {
  float sum = reinterpret_cast<const Quad *>(in)->x;
  FOR_BLOCK(i, TID, n) { sum += reinterpret_cast<const Quad *>(in + 4 * i)->x; }
  out[TID] = sum;
}

static DEVICE __attribute__((always_inline)) inline void
reverse(float *out, const float *__restrict in, float *tile, int n) {
  FOR_BLOCK(i, TID, n) { tile[i] = in[i]; }
  BARRIER();
  out[TID] = tile[n - 1 - TID];
}

KERNEL void small_tile(float *out, const float *in, int n) {
  SHARED float tile[64];
  reverse(out, in, tile, n);
}

// One warp needs 16 trips, but a block of 256 threads only two.
// ANY-BLOCK: middling_tile: ["unroll"]
KERNEL void middling_tile(float *out, const float *in, int n) {
  SHARED float tile[512];
  reverse(out, in, tile, n);
}

// CHECK: dynamic_tile: ["unroll"]
KERNEL void dynamic_tile(float *out, const float *in, int n) {
  extern SHARED float launch_tile[];
  reverse(out, in, launch_tile, n);
}
