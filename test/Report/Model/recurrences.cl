// The dependence that bounds a loop, and the initiation interval it leads to.
// REQUIRES: frontend
// RUN: unroll-report --format=json %s -- --target=spir64 -O2 -fno-slp-vectorize \
// RUN:   | %python %S/../Inputs/rows.py loops | FileCheck %s

kernel void counter(global int *restrict out, global int *restrict in, int n) {
  // CHECK: @[[#@LINE+1]] loop, interval 1: no recurrence;
  for (int i = 0; i < n; ++i)
    out[i] = in[i] + 1;
}

// The load feeds the sum, but is no part of the cycle.
kernel void sum(global float *out, global float *in, int n) {
  float total = 0;
  // CHECK: @[[#@LINE+1]] loop, interval 4: certain at distance 1: fadd @[[#@LINE+2]];
  for (int i = 0; i < n; ++i)
    total += in[i];
  *out = total;
}

// Two registers take turns, so an addition has two iterations to finish.
kernel void two_sums(global float *out, global float *in, int n) {
  float a = 0, b = 0;
  // CHECK: @[[#@LINE+1]] loop, interval 2: certain at distance 2: fadd @[[#@LINE+2]];
  for (int i = 0; i < n; ++i) {
    float next = a + in[i];
    a = b;
    b = next;
  }
  *out = a + b;
}

// The slowest of several cycles wins.
kernel void slowest(global float *out, global float *in, int n) {
  float a = 0, b = 1;
  // CHECK: @[[#@LINE+1]] loop, interval 32: certain at distance 1: fdiv @[[#@LINE+3]];
  for (int i = 0; i < n; ++i) {
    a += in[i];
    b = in[i] / b;
  }
  *out = a + b;
}

kernel void chase(global int *out, global int *next, int n) {
  int at = 0;
  // CHECK: @[[#@LINE+1]] loop, interval 201: certain at distance 1, through a load: address @[[#@LINE+2]] > load from global memory 'next' @[[#@LINE+2]];
  for (int i = 0; i < n; ++i)
    at = next[at];
  *out = at;
}

// The next load waits to learn whether there is a next iteration.
kernel void search(global int *out, global int *in) {
  int i = 0;
  // CHECK: @[[#@LINE+1]] loop, interval 200: certain at distance 1, through a load: load from global memory 'in' @[[#@LINE+1]] > compare @[[#@LINE+1]] > branch
  while (in[i] != 0)
    ++i;
  *out = i;
}

// A load, a division and a store take 432 cycles.
kernel void forwards(global float *a, long n) {
  // CHECK: @[[#@LINE+1]] loop, interval 54: certain at distance 8, through a load: load from global memory 'a' @[[#@LINE+2]] > fdiv @[[#@LINE+2]] > store to global memory 'a'
  for (long i = 8; i < n; ++i)
    a[i] = 1 / a[i - 8];
}

kernel void backwards(global float *a, long n) {
  // CHECK: @[[#@LINE+1]] loop, interval 108: certain at distance 4, through a load
  for (long i = n; i > 0; --i)
    a[i] = 1 / a[i + 4];
}

// What is read has not been written yet, or never is.
kernel void ahead(global float *a, long n) {
  // CHECK: @[[#@LINE+1]] loop, interval 1: no recurrence;
  for (long i = 0; i < n; ++i)
    a[i] = 1 / a[i + 8];
  // CHECK: @[[#@LINE+1]] loop, interval 1: no recurrence;
  for (long i = 4; i < n; i += 2)
    a[i] = 1 / a[i - 3];
}

kernel void may_alias(global float *out, global float *in, int n) {
  // CHECK: @[[#@LINE+1]] loop, interval 400: possible at distance 1, through a load
  for (int i = 0; i < n; ++i)
    out[i] = in[i];
}

kernel void histogram(local int *bins, global int *keys, int n) {
  // CHECK: @[[#@LINE+1]] loop, interval 7: possible at distance 1, through a load: load from local memory 'bins' @[[#@LINE+2]] > add
  for (int i = 0; i < n; ++i)
    ++bins[keys[i]];
#pragma ivdep safelen(4)
  // CHECK: @[[#@LINE+1]] loop, interval 2: possible at distance 4
  for (int i = 0; i < n; ++i)
    ++bins[keys[i]];
#pragma ivdep
  // CHECK: @[[#@LINE+1]] loop, interval 1: no recurrence;
  for (int i = 0; i < n; ++i)
    ++bins[keys[i]];
}

// An inner loop's trip count decides how often the outer one can start.
kernel void nest(global int *restrict out, int n) {
  // CHECK: @[[#@LINE+1]] loop: no recurrence;
  for (int i = 0; i < n; ++i)
    // CHECK: @[[#@LINE+1]] loop, interval 1: no recurrence;
    for (int j = 0; j < n; ++j)
      out[i * n + j] = j;
}

// A kernel of many work-items has recurrences, but no interval.
kernel void many_items(global float *out, global float *in, int n) {
  float total = 0;
  // CHECK: @[[#@LINE+1]] loop: certain at distance 1: fadd
  for (int i = 0; i < n; ++i)
    total += in[i];
  out[get_global_id(0)] = total;
}

// Built-ins cost what the operations that they stand for cost.
kernel void builtins(global float *out, global float *in, int n) {
  float a = 0;
  // CHECK: @[[#@LINE+1]] loop, interval 8: certain at distance 1
  for (int i = 0; i < n; ++i)
    a = fmax(mad(a, in[i], 1), 0);
  *out = a;
}

// The usual cure for a sum's latency. LLVM makes a memmove of the inner loop.
kernel void shift_register(global float *out, global float *in, int n) {
  float sums[5] = {0};
  // CHECK: @[[#@LINE+1]] loop, interval 1: certain at distance 4: fadd
  for (int i = 0; i < n; ++i) {
    sums[4] = sums[0] + in[i];
#pragma unroll
    for (int j = 0; j < 4; ++j)
      sums[j] = sums[j + 1];
  }
  *out = sums[0] + sums[1] + sums[2] + sums[3];
}

// Unrolling changes the interval, but not the distance.
kernel void unrolled(global float *a, long n) {
#pragma unroll 4
  // CHECK: @[[#@LINE+1]] loop, interval 216: certain at distance 8
  for (long i = 8; i < n; ++i)
    a[i] = 1 / a[i - 8];
  float x = 0, y = 1;
#pragma unroll 4
  // CHECK: @[[#@LINE+1]] loop, interval 8: certain at distance 2
  for (long i = 0; i < n; ++i) {
    float next = x + a[i];
    x = y;
    y = next;
  }
#pragma unroll 4
  // CHECK: @[[#@LINE+1]] loop, interval 16: certain at distance 1
  for (long i = 0; i < n; ++i)
    x += a[i];
  *a = x + y;
}
