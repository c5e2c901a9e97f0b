// What is known of each lane's address, and what is not.
// RUN: unroll-report --format=json --block=64,1,1 %s -- %nvptx-flags -O2 \
// RUN:   | %python %S/../Inputs/rows.py accesses | FileCheck %s

#include "device.h"

typedef float Float4 __attribute__((ext_vector_type(4)));
#define GLOBAL_INDEX (BLOCK * BLOCK_SIZE + TID)
extern SHARED float tile[];

// The block's offset is a multiple of 256 bytes whatever its index.
KERNEL void consecutive(float *out) {
  // CHECK: @[[#@LINE+1]] global store 1x4: 4 for 4;
  out[GLOBAL_INDEX] = 0;
}

// A test against an argument cannot be decided.
KERNEL void bounded(float *out, int n) {
  if (GLOBAL_INDEX < n)
    // CHECK: @[[#@LINE+1]] global store 1x4: 5 for 4, branch, if no lane is switched off by the test on 'n';
    out[GLOBAL_INDEX + 1] = 0;
}

// A test on the thread index can.
KERNEL void some_lanes(float *out) {
  if (TID >= 40 && TID < 48)
    // CHECK: @[[#@LINE+1]] global store 1x4: 8 for 1, branch;
    out[TID * 8] = 0;
}

KERNEL void no_lanes(float *out) {
  if (TID == 64)
    // CHECK: @[[#@LINE+1]] global store 1x4: unknown: no thread of this block shape reaches it
    out[0] = 0;
}

KERNEL void switched(int *out) {
  switch (TID % 8) {
  case 1:
  case 6:
    // CHECK: @[[#@LINE+1]] shared store 1x4: 8 for 1, branch;
    tile[TID * 32] = 0;
    break;
  case 3:
    // CHECK: @[[#@LINE+1]] global store 1x4: 4 for 1, branch;
    out[TID] = 1;
  }
}

// An argument's offset is taken to be aligned, which matters not to banks.
KERNEL void offset(float *out, int n) {
  // CHECK: @[[#@LINE+1]] global store 1x4: 4 for 4, if the offset computed from 'n' is a multiple of 32 bytes;
  out[BLOCK * n + TID] = 0;
  // CHECK: @[[#@LINE+1]] shared store 1x4: 2 for 1;
  tile[n + 2 * TID] = 0;
}

// Every block index does occur, so nothing is assumed of it.
KERNEL void odd_rows(float *out) {
  // CHECK: @[[#@LINE+1]] global store 1x4: 4 to 5 for 4;
  out[BLOCK * 65 + TID] = 0;
}

KERNEL void strides(float *out, int n) {
  // CHECK: @[[#@LINE+1]] global store 1x4: unknown: the stride depends on 'n';
  out[TID * n] = 0;
  // CHECK: @[[#@LINE+1]] global store 1x4: unknown: the address depends on 'n';
  out[TID % n] = 1;
  // CHECK: @[[#@LINE+1]] global store 1x4: unknown: the stride depends on the block index;
  out[TID * BLOCK] = 2;
  // One row for each warp.
  // CHECK: @[[#@LINE+1]] global store 1x4: 4 for 4, if the offset computed from 'n'
  out[GLOBAL_INDEX / 32 * n + GLOBAL_INDEX % 32] = 3;
  // CHECK: @[[#@LINE+1]] global store 1x4: 3 for 1, if the first three blocks are typical;
  out[GLOBAL_INDEX % 3 * 100] = 4;
}

struct Matrix {
  float *data;
  int pitch;
};

KERNEL void by_value(Matrix m) {
  // CHECK: @[[#@LINE+1]] global store 1x4: unknown: the stride depends on 'm';
  m.data[TID * m.pitch] = 0;
}

KERNEL void data(float *__restrict out, const int *index) {
  // CHECK: @[[#@LINE+1]] shared store 1x4: unknown: the address depends on data loaded from 'index';
  tile[index[TID]] = 0;
  int start = index[BLOCK];
  // The alignment decides between four sectors and five.
  // CHECK: @[[#@LINE+1]] global store 1x4: unknown: the address depends on data loaded from 'index';
  out[start + TID] = 1;
  // Here no value of the data changes the answer.
  // CHECK: @[[#@LINE+1]] global store 1x4: 4 for 4;
  out[start * 64 + TID] = 2;
}

KERNEL void data_chooses(float *out, const float *in) {
  // CHECK: @[[#@LINE+1]] global store 1x4: unknown: the address depends on data loaded from 'in';
  out[in[TID] > 0 ? TID : TID + 4096] = 0;
}

// Either array gives the same answer.
KERNEL void argument_chooses(float *a, float *b, int flag) {
  // CHECK: @[[#@LINE+1]] global store 1x4: 8 for 4;
  (flag ? a : b)[2 * TID] = 0;
}

KERNEL void lane_chooses(float *a, float *b) {
  // CHECK: @[[#@LINE+1]] global store 1x4: unknown: the lanes access different arrays;
  (TID % 2 ? a : b)[TID] = 0;
}

KERNEL void not_evaluated(float *out) {
  // CHECK: @[[#@LINE+1]] global store 1x4: unknown: the address depends on the result of
  out[(int)(TID * 1.7F)] = 0;
}

KERNEL void intrinsics() {
  // CHECK: @[[#@LINE+1]] shared store 1x4: 4 for 1;
  tile[__builtin_elementwise_min(TID % 32, 3) * 32] = 0;
  // CHECK: @[[#@LINE+1]] shared store 1x4: 2 for 1;
  tile[__builtin_bitreverse32(TID) >> 26] = 1;
}

// A byte wraps, wherever the unknown puts it.
KERNEL void narrow(float *out, int n) {
  // CHECK: @[[#@LINE+1]] global store 1x4: unknown: the address depends on 'n';
  out[(unsigned char)(n + TID)] = 0;
}

KERNEL void grid_stride(float *out, int n) {
  for (int i = GLOBAL_INDEX; i < n; i += GRID_SIZE * BLOCK_SIZE)
    // CHECK: @[[#@LINE+1]] global store 1x4: 4 for 4, branch, if no lane
    out[i] = 0;
}

// The conflicts grow from one iteration to the next.
KERNEL void interleaved_sum() {
  for (int step = 1; step < BLOCK_SIZE; step *= 2) {
    if (2 * step * TID < BLOCK_SIZE)
      // CHECK: @[[#@LINE+1]] shared store 1x4: 1 to 2 for 1, branch;
      tile[2 * step * TID] += tile[2 * step * TID + step];
    BARRIER();
  }
}

// After a loop too long to follow, the lanes are still side by side.
KERNEL void after_long_loop(float *out) {
  unsigned i = TID;
#pragma nounroll
  for (unsigned k = 0; k < 1000; ++k) {
    i += (k & 3) * 32;
    BARRIER();
  }
  // CHECK: @[[#@LINE+1]] global store 1x4: 4 for 4;
  out[i] = 0;
}

// After a search they are not.
KERNEL void after_search(float *out, const int *keys) {
  int i = TID;
  while (keys[i] != 0)
    i += 64;
  // CHECK: @[[#@LINE+1]] global store 1x4: unknown: the address depends on data loaded from 'keys';
  out[i] = 0;
}

struct Point {
  float x, y, z;
};

KERNEL void wide(Float4 *a, Point *b, const Point *c) {
  // CHECK: @[[#@LINE+1]] global store 1x16: 16 for 16;
  a[TID] = 0;
  // CHECK: @[[#@LINE+2]] global load 3x4: 12 for 4;
  // CHECK: @[[#@LINE+1]] global store 3x4: 12 for 4;
  b[TID] = c[TID];
}

KERNEL void read_only_cache(float *out, const float *in) {
  // CHECK: @[[#@LINE+1]] global load 1x4: 8 for 4;
  out[TID] = __nvvm_ldg_f(in + 2 * TID);
}

// A nest of 24 loops takes bounded time, and gets no guess.
#define LOOP                                                                   \
  _Pragma("nounroll") for (int i = 0; i < n; ++i, at += 32, BARRIER())
#define SIX_LOOPS LOOP LOOP LOOP LOOP LOOP LOOP
KERNEL void deep_nest(float *out, int n) {
  int at = TID;
  SIX_LOOPS SIX_LOOPS SIX_LOOPS SIX_LOOPS;
  // CHECK: @[[#@LINE+1]] global store 1x4: unknown: the address depends on a loop's trip count;
  out[at] = 0;
}

// Only the return depends on the data, and not where the remainder starts.
KERNEL void early_return(float *out, const float *skip, unsigned n) {
  if (skip[BLOCK] > 0)
    return;
  for (unsigned row = 0; row < (n + 511) / 512; ++row)
    if (unsigned at = row * 512 + TID; at < n)
      // CHECK: @[[#@LINE+1]] global store 1x4: 4 for 4
      out[BLOCK * n + at] = row;
}
