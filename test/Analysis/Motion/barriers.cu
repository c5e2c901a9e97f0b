// A load passes a barrier only if nobody can have written its memory by then.

// RUN: %cuda -O2 %with-plugin %expect-remarks %s
// RUN: %hip -O2 %with-plugin %expect-remarks %s

#include "device.h"

// The whole block comes to this store after the loop.
KERNEL void written_after(int *in, int n) {
  int sum = 0;
// expected-remark@+2 {{4 of 4 loads issued together}}
#pragma unroll 4
  for (int i = 0; i < n; ++i) {
    BARRIER();
    sum = sum * 3 + in[i * 64 + TID];
  }
  BARRIER();
  in[TID] = sum;
}

KERNEL void written_before(int *__restrict out, int *in, int n) {
  in[TID ^ 1] = n;
  int sum = 0;
// expected-remark-re@+2 {{no loads batched: {{.*}}may publish}}
#pragma unroll 4
  for (int i = 0; i < n; ++i) {
    BARRIER();
    sum = sum * 3 + in[i * 64 + TID];
  }
  out[TID] = sum;
}

KERNEL void other_memory_written(int *__restrict out, int *in, int n) {
  out[TID ^ 1] = n;
  int sum = 0;
// expected-remark@+2 {{4 of 4 loads issued together}}
#pragma unroll 4
  for (int i = 0; i < n; ++i) {
    BARRIER();
    sum = sum * 3 + in[i * 64 + TID];
  }
  out[TID] = sum;
}

// Within one thread, these accesses never meet.
KERNEL void written_by_neighbour(int *__restrict out, int *in, int n) {
  int sum = 0;
// expected-remark-re@+2 {{no loads batched: {{.*}}may publish}}
#pragma unroll 4
  for (int i = 0; i < n; ++i) {
    sum = sum * 3 + in[i * 64 + TID];
    in[i * 64 + TID + 65] = sum;
    BARRIER();
  }
  out[TID] = sum;
}

// The threads that exit release the barrier.
KERNEL void written_aside(int *__restrict out, int *in, int n) {
  if (TID >= 32) {
    in[TID + 32] = n;
    return;
  }
  int sum = 0;
// expected-remark-re@+2 {{no loads batched: {{.*}}may publish}}
#pragma unroll 4
  for (int i = 0; i < n; ++i) {
    BARRIER();
    sum = sum * 3 + in[i * 64 + TID];
  }
  out[TID] = sum;
}

// A block that writes has no thread in the loop.
KERNEL void written_instead(int *__restrict out, int *in, int n) {
  if (BLOCK == 0) {
    in[TID] = n;
    return;
  }
  int sum = 0;
// expected-remark@+2 {{4 of 4 loads issued together}}
#pragma unroll 4
  for (int i = 0; i < n; ++i) {
    BARRIER();
    sum = sum * 3 + in[i * 64 + TID];
  }
  out[TID] = sum;
}

// Some threads are done while others are still in the loop.
KERNEL void written_by_early_leavers(int *__restrict out, int *in, int n) {
  int sum = 0;
// expected-remark-re@+2 {{no loads batched: {{.*}}may publish}}
#pragma unroll 4
  for (int i = 0; i < (TID / 64 + n) * 4; ++i) {
    BARRIER();
    sum = sum * 3 + in[i * 64 + TID];
  }
  in[TID] = sum;
}

// The store is after the inner loop, and before its next run.
KERNEL void written_in_outer_loop(int *in, int n) {
  for (int round = 0; round < n; ++round) {
    int sum = 0;
// expected-remark-re@+2 {{no loads batched: {{.*}}may publish}}
#pragma unroll 4
    for (int i = 0; i < n; ++i) {
      BARRIER();
      sum = sum * 3 + in[i * 64 + TID];
    }
    in[TID ^ 1] = sum;
  }
}

static DEVICE __attribute__((noinline)) void clear(int *to) { to[TID] = 0; }

KERNEL void written_by_callee(int *__restrict out, int *__restrict in, int n) {
  clear(in);
  int sum = 0;
// expected-remark-re@+2 {{no loads batched: {{.*}}may publish}}
#pragma unroll 4
  for (int i = 0; i < n; ++i) {
    BARRIER();
    sum = sum * 3 + in[i * 64 + TID];
  }
  out[TID] = sum;
}

DEVICE __attribute__((used)) int written_by_caller(int *in, int n) {
  int sum = 0;
// expected-remark-re@+2 {{no loads batched: {{.*}}may publish}}
#pragma unroll 4
  for (int i = 0; i < n; ++i) {
    BARRIER();
    sum = sum * 3 + in[i * 64 + TID];
  }
  return sum;
}

// This block writes nothing, but has heard from one that may have.
KERNEL void written_by_other_block(int *__restrict out, int *in, int *flag,
                                   int n) {
  if (TID == 0)
    while (!__atomic_load_n(flag, __ATOMIC_RELAXED)) {
    }
  int sum = 0;
// expected-remark-re@+2 {{no loads batched: {{.*}}may publish}}
#pragma unroll 4
  for (int i = 0; i < n; ++i) {
    BARRIER();
    sum = sum * 3 + in[i * 64 + TID];
  }
  out[TID] = sum;
}
