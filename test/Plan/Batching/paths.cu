// A load runs exactly when it did, and what computes its address does nothing
// that it would not have done.

// RUN: %cuda -O2 %with-plugin %expect-remarks %s

#include "device.h"

KERNEL void known_exit(int *__restrict out, const int *__restrict in, int n) {
  int sum = 0;
// expected-remark@+2 {{4 of 4 loads issued together}}
#pragma unroll 4
  for (int i = 0; i < n; ++i) {
    sum = sum * 3 + in[i * 64 + TID];
    if (i * i > n)
      break;
  }
  out[TID] = sum;
}

// Nothing is gained by waiting for one load to issue the next.
KERNEL void loaded_exit(int *__restrict out, const int *__restrict in, int n) {
  int sum = 0;
// expected-remark-re@+2 {{no loads batched: {{.*}}might not be reached}}
#pragma unroll 4
  for (int i = 0; i < n; ++i) {
    sum = sum * 3 + in[i * 64 + TID];
    if (sum == 7)
      break;
  }
  out[TID] = sum;
}

KERNEL void nested_exit(int *__restrict out, const int *__restrict in, int n) {
  int sum = 0;
// expected-remark-re@+2 {{no loads batched: {{.*}}might not be reached}}
#pragma unroll 4
  for (int i = 0; i < n; ++i) {
    sum = sum * 3 + in[i * 64 + TID];
    if (i > TID) {
      out[i] = sum;
      if (i * i > n)
        break;
    }
  }
  out[TID] = sum;
}

KERNEL void thread_exits(int *__restrict out, const int *__restrict in, int n) {
  int sum = 0;
// expected-remark-re@+2 {{no loads batched: {{.*}}might not be reached}}
#pragma unroll 4
  for (int i = 0; i < n; ++i) {
    sum = sum * 3 + in[i * 64 + TID];
    asm volatile("exit;");
  }
  out[TID] = sum;
}

DEVICE void opaque();

KERNEL void unknown_call(int *__restrict out, const int *__restrict in, int n) {
  int sum = 0;
// expected-remark-re@+2 {{no loads batched: {{.*}}might not be reached}}
#pragma unroll 4
  for (int i = 0; i < n; ++i) {
    sum = sum * 3 + in[i * 64 + TID];
    opaque();
  }
  out[TID] = sum;
}

KERNEL void counted_inner_loop(int *__restrict out, const int *__restrict in,
                               int n) {
  int sum = 0;
// expected-remark@+2 {{4 of 4 loads issued together}}
#pragma unroll 4
  for (int i = 0; i < n; ++i) {
    sum = sum * 3 + in[i * 64 + TID];
    for (int j = 0; j < n; ++j)
      sum = sum * sum + j;
  }
  out[TID] = sum;
}

KERNEL void polling(int *__restrict out, const int *__restrict in, int n) {
  SHARED volatile int flag;
  int sum = 0;
// expected-remark-re@+2 {{no loads batched: {{.*}}might not be reached}}
#pragma unroll 4
  for (int i = 0; i < n; ++i) {
    sum = sum * 3 + in[i * 64 + TID];
    while (flag < i) {
    }
  }
  out[TID] = sum;
}

KERNEL void division(int *__restrict out, const int *__restrict in, int n) {
  int sum = 0;
// expected-remark@+2 {{4 of 4 loads issued together}}
#pragma unroll 4
  for (int i = 0; i < n; ++i) {
    sum = sum * 3 + in[TID / (n - i)];
  }
  out[TID] = sum;
}

// A shuffle keeps its order among the convergent operations.
KERNEL void shuffle_after_barrier(int *__restrict out, const int *__restrict in,
                                  int n) {
  int sum = 0;
// expected-remark-re@+2 {{no loads batched: {{.*}}depends on earlier work}}
#pragma unroll 4
  for (int i = 0; i < n; ++i) {
    sum = sum * 3 + in[SHUFFLE(TID, i)];
    BARRIER();
  }
  out[TID] = sum;
}

// And it keeps its partners.
KERNEL void guarded_shuffle(int *__restrict out, const int *__restrict in,
                            int n) {
  int sum = 0;
// expected-remark-re@+2 {{no loads batched: {{.*}}depends on earlier work}}
#pragma unroll 4
  for (int i = 0; i < n; ++i) {
    if (i < TID / 32)
      sum = sum * 3 + in[SHUFFLE(TID, i)];
  }
  out[TID] = sum;
}

KERNEL void active_lanes(int *__restrict out, const int *__restrict in, int n) {
  int sum = 0;
// expected-remark-re@+2 {{no loads batched: {{.*}}depends on earlier work}}
#pragma unroll 4
  for (int i = 0; i < n; ++i) {
    sum = sum * 3 + in[ACTIVE_LANES() + i];
  }
  out[TID] = sum;
}

// Each address is what the load before it gave.
KERNEL void chase(int *__restrict out, const int *__restrict in, int n) {
  int at = TID;
// expected-remark-re@+2 {{no loads batched: {{.*}}depends on earlier work}}
#pragma unroll 4
  for (int i = 0; i < n; ++i)
    at = in[at];
  out[TID] = at;
}
