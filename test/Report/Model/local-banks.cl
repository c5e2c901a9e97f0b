// Which of an unrolled iteration's accesses to local memory share a bank.
// REQUIRES: frontend
// RUN: unroll-report --format=json %s -- --target=spir64 -O2 \
// RUN:   | %python %S/../Inputs/rows.py loops bank_groups | FileCheck %s

#define BANKS(n, width) __attribute__((numbanks(n), bankwidth(width)))
#define UNROLLED(i, n) _Pragma("unroll") for (int i = 0; i < n; ++i)

// Consecutive words have distinct banks wherever they start.
kernel void consecutive(global int *out, int at) {
  local int BANKS(4, 4) a[1024];
  // CHECK: @[[#@LINE+1]] banks: none, 1: 4 stores to 'a' (4 banks of 4 bytes) have provably distinct banks
  UNROLLED(i, 4) a[(at + i) & 1023] = i;
  *out = a[*out];
}

kernel void too_few_banks(global int *out, int at) {
  local int BANKS(2, 4) a[1024];
  // CHECK: @[[#@LINE+1]] banks: certain, 4: 8 stores to 'a' (2 banks of 4 bytes) are independent, but share a bank's port: 4 cycles;
  UNROLLED(i, 8) a[at + i] = i;
  *out = a[*out];
}

// Accesses within one word merge.
kernel void wide_bank(global int *out, int at) {
  local int BANKS(1, 16) a[1024];
  // CHECK: @[[#@LINE+1]] banks: none, 1: 4 stores to 'a' (1 bank of 16 bytes) merge
  UNROLLED(i, 4) a[4 * at + i] = i;
  *out = a[*out];
}

// Unless the word may end between them.
kernel void wide_bank_unaligned(global int *out, int at) {
  local int BANKS(1, 16) a[1024];
  // CHECK: @[[#@LINE+1]] banks: possible,
  UNROLLED(i, 4) a[at + i] = i;
  *out = a[*out];
}

// An element of two words takes two banks.
kernel void narrow_banks(global long *out, int at) {
  local long BANKS(4, 4) a[1024];
  // CHECK: @[[#@LINE+1]] banks: certain, 2: 4 stores
  UNROLLED(i, 4) a[at + i] = i;
  *out = a[*out];
}

// Without attributes there is a bank for each access; a column still has one.
kernel void column(global int *restrict out, local int *a, int n) {
  // CHECK: @[[#@LINE+1]] loop, interval 4:
  for (int row = 0; row < n; ++row)
    // CHECK: @[[#@LINE+1]] banks: certain, 4: 4 loads from 'a' (4 banks of 4 bytes) share a bank's port
    UNROLLED(i, 4) out[row * 4 + i] = a[i * 64 + row];
}

kernel void unknown_stride(global int *restrict out, local int *a, int n) {
  // CHECK: @[[#@LINE+1]] banks: possible, 4: 4 loads from 'a' (4 banks of 4 bytes) may hit one bank, as their indices are not known to differ in bank
  UNROLLED(i, 4) out[i] = a[i * n];
}

// Stores that may write one address keep their order.
kernel void no_promise(global int *index, local int *a) {
  // CHECK: @[[#@LINE+1]] banks: possible, 4: 4 stores to 'a' (4 banks of 4 bytes) may write one address, so they stay in order
  UNROLLED(i, 4) a[index[i]] = i;
}

// LLVM makes a copy or a fill of each inner loop.
kernel void copies(global int *at, global float *out, int n) {
  local float __attribute__((numbanks(4))) a[1024], b[1024];
  for (int step = 0; step < n; ++step) {
    int first = at[step];
#pragma unroll
    for (int i = 0; i < 8; ++i)
      // CHECK: @[[#@LINE+2]] banks: certain, 2: 8 loads from 'a'
      // CHECK: @[[#@LINE+1]] banks: certain, 2: 8 stores to 'b'
      b[(long)first + i] = a[(long)step + i];
#pragma unroll
    for (int i = 0; i < 4; ++i)
      // CHECK: @[[#@LINE+1]] banks: none, 1: 4 stores to 'a'
      a[(long)first + i] = 0;
  }
  *out = b[n];
}
