// OpenCL's built-ins are accesses and arithmetic like any other.
// RUN: unroll-report --format=json --block=16,4 %s -- -cl-std=CL2.0 \
// RUN:   | %python %S/../Inputs/rows.py accesses | FileCheck %s

// A linear index is enough to make a kernel one of many work-items.
kernel void indices(global float *a) {
  int i = get_local_linear_id();
  // CHECK: @[[#@LINE+1]] global store 1x4: 8 for 4;
  a[mul24(i, 2)] = 0;
  // CHECK: @[[#@LINE+1]] global store 1x4: 13 for 4;
  a[mad24(i, 3, 7)] = 1;
  // CHECK: @[[#@LINE+1]] global store 1x4: 1 to 2 for 2;
  a[clamp(i - 4, 0, 15)] = 2;
  // CHECK: @[[#@LINE+1]] global store 1x4: 1 for 1;
  a[min(i - 64U, 5U)] = 3;
}

kernel void vectors(global float *a, global half *h) {
  size_t i = get_local_linear_id();
  // CHECK: @[[#@LINE+1]] global load 4x4: 16 for 4;
  float4 v = vload4(i, a);
  // CHECK: @[[#@LINE+1]] global store 3x4: 12 for 4;
  vstore3(v.xyz, i, a);
  // CHECK: @[[#@LINE+1]] global load 1x2: 2 for 2;
  v.x = vload_half(i, h);
  // CHECK: @[[#@LINE+1]] global store 1x8: 8 for 8;
  vstorea_half4_rtz(v, i, h);
}

kernel void atomics(global int *a, local atomic_int *b) {
  size_t i = get_local_linear_id();
  // CHECK: @[[#@LINE+1]] global atomic 1x4: 8 for 4;
  int old = atomic_inc(a + 2 * i);
  // CHECK: @[[#@LINE+1]] global store 1x4: unknown: the address depends on data loaded from 'a';
  a[old] = 0;
  // CHECK: @[[#@LINE+1]] shared store 1x4: 4 for 1;
  atomic_store(b + 4 * i, 1);
  // CHECK: @[[#@LINE+1]] shared load 1x4: 2 for 1;
  old = atomic_load(b + 2 * i);
  // CHECK: @[[#@LINE+1]] shared atomic 1x4: 8 for 1;
  atomic_compare_exchange_weak(b + 8 * i, &old, 1);
}
