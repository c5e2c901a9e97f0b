// OpenCL's coordinates, in a block whose warps span two rows.
// RUN: unroll-report --format=json --block=16,4,1 %s -- --target=spir64 -O2 \
// RUN:   | %python %S/../Inputs/rows.py accesses | FileCheck %s

kernel void transpose(global float *out, global float *in, int n) {
  local float tile[16][16];
  size_t x = get_local_id(0), y = get_local_id(1);
  size_t row = get_global_id(1), column = get_global_id(0);
  // CHECK: @[[#@LINE+1]] global load 1x4: 4 for 4;
  float value = in[row * 1024 + column];
  // CHECK: @[[#@LINE+1]] shared store 1x4: 8 for 1;
  tile[x][y] = value;
  barrier(CLK_LOCAL_MEM_FENCE);
  // CHECK: @[[#@LINE+1]] shared load 1x4: 1 for 1;
  value = ((local float *)tile)[y * get_local_size(0) + x];
  // CHECK: @[[#@LINE+1]] global store 1x4: 4 for 4, if the stride computed from 'n' keeps the rows apart, if the offset computed from 'n' is a multiple of 32 bytes;
  out[row * n + column] = value;
  // Sixteen rows in a warp are too many to guess, and banks need the very pitch.
  // CHECK: @[[#@LINE+1]] global store 1x4: unknown: the stride depends on 'n';
  out[column * n + row] = value;
  // CHECK: @[[#@LINE+1]] shared store 1x4: unknown: the stride depends on 'n';
  ((local float *)tile)[y * n + x] = value;
  barrier(CLK_LOCAL_MEM_FENCE);
  // CHECK: @[[#@LINE+1]] global store 1x4: unknown: the address depends on data
  out[row * (int)*in + column] = tile[y][x];
}

kernel void padded(global float3 *out, global float3 *in) {
  size_t i = get_local_id(1) * get_local_size(0) + get_local_id(0);
  // CHECK: @[[#@LINE+1]] global load 1x16: 16 for 16;
  out[i] = in[i] * 2;
}
