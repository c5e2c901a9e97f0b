// The rules of the models that no counter has checked, from their manuals.
// RUN: unroll-report --format=json --block=64,1,1 --model=cc1.2 %s -- %nvptx-flags -O2 \
// RUN:   | %python %S/../Inputs/rows.py accesses | FileCheck %s --check-prefix=CC12
// RUN: unroll-report --format=json --block=64,1,1 --model=cc2.0 %s -- %nvptx-flags -O2 \
// RUN:   | %python %S/../Inputs/rows.py accesses | FileCheck %s --check-prefix=CC20
// RUN: unroll-report --format=json --block=64,1,1 %s -- %amdgpu-flags -O2 \
// RUN:   | %python %S/../Inputs/rows.py accesses | FileCheck %s --check-prefix=AMD

#include "device.h"

typedef float Float4 __attribute__((ext_vector_type(4)));
extern SHARED Float4 pool[];
#define TILE(Type) ((Type *)pool)

// On 1.2 a transaction shrinks to the half of its segment that is used.
KERNEL void misaligned(float *out) {
  // CC12: @[[#@LINE+3]] global store 1x4: 3 for 2 [128, 64, 32];
  // CC20: @[[#@LINE+2]] global store 1x4: 2 for 1 [128, 128];
  // AMD: @[[#@LINE+1]] global store 1x4: 5 for 4 [64, 64, 64, 64, 64];
  out[BLOCK * BLOCK_SIZE + TID + 1] = 0;
}

// Segments are 32 bytes for bytes on 1.2.
KERNEL void bytes(char *out) {
  // CC12: @[[#@LINE+3]] global store 1x1: 4 for 2;
  // CC20: @[[#@LINE+2]] global store 1x1: 1 for 1 [128];
  // AMD: @[[#@LINE+1]] global store 1x1: 4 for 1 [64, 64, 64, 64];
  out[4 * TID] = 0;
}

// On 2.0 each quarter of the warp asks for itself.
KERNEL void wide_repeats(Float4 *out) {
  // CC12: @[[#@LINE+3]] global store 1x16: 2 for 2 [128, 128];
  // CC20: @[[#@LINE+2]] global store 1x16: 4 for 4 [128, 128, 128, 128];
  // AMD: @[[#@LINE+1]] global store 1x16: 2 for 2 [64, 64];
  out[TID % 8] = 0;
}

KERNEL void stride_two(float *out) {
  // CC12: @[[#@LINE+3]] shared load 1x4: 4 for 2;
  // CC20: @[[#@LINE+2]] shared load 1x4: 2 for 1;
  // AMD: @[[#@LINE+1]] shared load 1x4: 4 for 2;
  *out = TILE(float)[2 * TID];
}

// 1.2 broadcasts one word at a time.
KERNEL void shared_bytes(char *out) {
  // CC12: @[[#@LINE+3]] shared load 1x1: 8 for 2;
  // CC20: @[[#@LINE+2]] shared load 1x1: 1 for 1;
  // AMD: @[[#@LINE+1]] shared load 1x1: 2 for 2;
  *out = TILE(char)[TID];
}

KERNEL void broadcast(float *out) {
  // CC12: @[[#@LINE+3]] shared load 1x4: 2 for 2;
  // CC20: @[[#@LINE+2]] shared load 1x4: 1 for 1;
  // AMD: @[[#@LINE+1]] shared load 1x4: 2 for 2;
  *out = TILE(float)[7];
}

// 1.2 splits a double into two words with a stride of two.
KERNEL void doubles(double *out) {
  // CC12: @[[#@LINE+3]] shared load 1x8: 8 for 4;
  // CC20: @[[#@LINE+2]] shared load 1x8: 2 for 2;
  // AMD: @[[#@LINE+1]] shared load 1x8: 4 for 4;
  *out = TILE(double)[TID];
}

// AMD reads lanes 0-3 with 20-23, but writes them with 4-7.
KERNEL void quads(Float4 *out, Float4 value) {
  int index = TID ^ (TID & 16) / 4;
  // CC20: @[[#@LINE+2]] shared load 1x16: 8 for 8;
  // AMD: @[[#@LINE+1]] shared load 1x16: 16 for 8;
  *out = pool[index];
  // AMD: @[[#@LINE+1]] shared store 1x16: 8 for 8;
  pool[index] = value;
}
