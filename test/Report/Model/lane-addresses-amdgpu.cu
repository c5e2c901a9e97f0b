// AMDGPU loads the block's and the grid's sizes from memory.
// RUN: unroll-report --format=json --block=16,4,1 %s -- %amdgpu-flags -O2 \
// RUN:   | %python %S/../Inputs/rows.py accesses | FileCheck %s

#include "device.h"

KERNEL void linear_index(float *out) {
  int row = __builtin_amdgcn_workitem_id_y();
  // CHECK: @[[#@LINE+1]] global store 1x4: 4 for 4 [64, 64, 64, 64];
  out[row * BLOCK_SIZE + TID] = 0;
  // CHECK: @[[#@LINE+1]] global store 1x4: 4 for 4 [64, 64, 64, 64], if the stride computed from the grid size keeps the rows apart
  out[row * __builtin_amdgcn_grid_size_x() + TID] = 1;
}

struct Point {
  float x, y, z;
};

// One instruction moves three words.
KERNEL void three_words(Point *to, Point *from) {
  int i = __builtin_amdgcn_workitem_id_y() * BLOCK_SIZE + TID;
  // CHECK: @[[#@LINE+1]] global load 1x12: 12 for 12
  to[i] = from[i];
}
