// A load passes a write of its own thread only if they cannot alias.

// RUN: %cuda -O2 %with-plugin %expect-remarks %s
// RUN: %hip -O2 %with-plugin %expect-remarks %s

#include "device.h"

KERNEL void may_alias(int *out, int *in, int n) {
  int sum = 0;
// expected-remark-re@+2 {{no loads batched: {{.*}}may alias}}
#pragma unroll 4
  for (int i = 0; i < n; ++i) {
    out[i * 64 + TID] = sum = sum * 3 + in[i * 64 + TID];
  }
}

KERNEL void restricted(int *__restrict out, int *in, int n) {
  int sum = 0;
// expected-remark@+2 {{4 of 4 loads issued together}}
#pragma unroll 4
  for (int i = 0; i < n; ++i) {
    out[i * 64 + TID] = sum = sum * 3 + in[i * 64 + TID];
  }
}

// One base, and offsets that differ.
KERNEL void in_place(int *__restrict out, int *in, int n) {
  int sum = 0;
// expected-remark@+2 {{4 of 4 loads issued together}}
#pragma unroll 4
  for (int i = 0; i < n; ++i) {
    in[i * 64 + TID] = sum = sum * 3 + in[i * 64 + TID];
  }
}

// Restrict says nothing of writes through the pointer itself.
KERNEL void feeds_next(int *__restrict in, int n, int step) {
  int sum = 0;
// expected-remark-re@+2 {{no loads batched: {{.*}}may alias}}
#pragma unroll 4
  for (int i = 0; i < n; ++i) {
    in[i * 64 + TID + step] = sum = sum * 3 + in[i * 64 + TID];
  }
}

DEVICE int *saved;

// Nor of writes through a copy of it.
KERNEL void captured(int *__restrict in, int n) {
  saved = in;
  BARRIER();
  int sum = 0;
// expected-remark-re@+2 {{no loads batched: {{.*}}may alias}}
#pragma unroll 4
  for (int i = 0; i < n; ++i) {
    saved[i * 64 + TID + 64] = sum = sum * 3 + in[i * 64 + TID];
  }
}

DEVICE __attribute__((const)) int *next_row(__attribute__((noescape)) int *row);

// A callee that keeps no copy may still return one.
KERNEL void returned(int *__restrict in, int n) {
  int *next = next_row(in);
  int sum = 0;
// expected-remark-re@+2 {{no loads batched: {{.*}}may alias}}
#pragma unroll 4
  for (int i = 0; i < n; ++i) {
    next[i * 64 + TID] = sum = sum * 3 + in[i * 64 + TID];
  }
}

DEVICE int table[4096];

// The host may have passed the address of a global.
KERNEL void global(int *in, int n) {
  int sum = 0;
// expected-remark-re@+2 {{no loads batched: {{.*}}may alias}}
#pragma unroll 4
  for (int i = 0; i < n; ++i) {
    table[i * 64 + TID] = sum = sum * 3 + in[i * 64 + TID];
  }
}

// It cannot have passed that of shared memory.
KERNEL void shared(int *__restrict out, int *in, int n) {
  SHARED int tile[64];
  int sum = 0;
// expected-remark@+2 {{4 of 4 loads issued together}}
#pragma unroll 4
  for (int i = 0; i < n; ++i) {
    tile[i & 63] = sum = sum * 3 + in[i * 64 + TID];
  }
  out[TID] = tile[TID];
}

// A store that only some iterations make.
KERNEL void in_branch(int *out, int *in, int n) {
  int sum = 0;
// expected-remark-re@+2 {{no loads batched: {{.*}}may alias}}
#pragma unroll 4
  for (int i = 0; i < n; ++i) {
    sum = sum * 3 + in[i * 64 + TID];
    if (sum == 7)
      out[i] = sum;
  }
}

KERNEL void in_inner_loop(int *out, int *in, int n) {
  int sum = 0;
// expected-remark-re@+2 {{no loads batched: {{.*}}may alias}}
#pragma unroll 4
  for (int i = 0; i < n; ++i) {
    sum = sum * 3 + in[i * 64 + TID];
    for (int j = 0; j < sum; ++j)
      out[j * n] = j;
  }
}

static DEVICE __attribute__((noinline)) void put(int *to, int value) {
  to[TID] = value;
}

KERNEL void in_callee(int *out, int *in, int n) {
  int sum = 0;
// expected-remark-re@+2 {{no loads batched: {{.*}}may alias}}
#pragma unroll 4
  for (int i = 0; i < n; ++i) {
    sum = sum * 3 + in[i * 64 + TID];
    put(out, sum);
  }
}

// A generic pointer may point to a private array.
KERNEL void private_or_global(int *__restrict out, const int *__restrict in,
                              int n) {
  int mine[8] = {};
  const int *from = TID & 1 ? mine : in;
  int sum = 0;
// expected-remark-re@+2 {{no loads batched: {{.*}}may alias}}
#pragma unroll 4
  for (int i = 0; i < n; ++i) {
    mine[(i + 1) & 7] = sum = sum * 3 + from[i & 7];
  }
  out[TID] = sum;
}

// Each iteration writes what is read two later: the next may pass the store,
// and the one after may not.
KERNEL void feeds_second(int *in, int n) {
// expected-remark-re@+2 {{2 of 4 loads issued together: {{.*}}may alias}}
#pragma unroll 4
  for (long i = TID; i < n; i += 32)
    in[i + 64] = in[i] * 3;
}

KERNEL void feeds_fourth(int *in, int n) {
// expected-remark@+2 {{4 of 4 loads issued together}}
#pragma unroll 4
  for (long i = TID; i < n; i += 32)
    in[i + 128] = in[i] * 3;
}

DEVICE inline void triple(int *__restrict to, const int *__restrict from) {
  *to = *from * 3;
}

// A callee's restrict holds for one call. The next may read what this one wrote.
KERNEL void restricted_per_call(int *out, const int *in, int n) {
// expected-remark-re@+2 {{no loads batched: {{.*}}may alias}}
#pragma unroll 4
  for (int i = 0; i < n; ++i)
    triple(out + i * 64 + TID, in + i * 64 + TID);
}
