// What counts as a barrier on NVPTX besides __syncthreads.

// RUN: %cuda -O2 %with-plugin %expect-remarks %s

#include "device.h"

// A shuffle orders no memory, and serves as a barrier only for the very array.
KERNEL void shuffle(int *__restrict out, int *in, int *other, int n) {
  other[TID ^ 1] = n;
  int sum = 0;
// expected-remark@+2 {{4 of 4 loads issued together}}
#pragma unroll 4
  for (int i = 0; i < n; ++i) {
    sum = SHUFFLE(sum, 1);
    sum = sum * 3 + in[i * 64 + TID];
  }
  out[TID] = sum;
}

KERNEL void warp_barrier(int *__restrict out, int *in, int n) {
  in[TID ^ 1] = n;
  int sum = 0;
// expected-remark-re@+2 {{no loads batched: {{.*}}may publish}}
#pragma unroll 4
  for (int i = 0; i < n; ++i) {
    __nvvm_bar_warp_sync(~0U);
    sum = sum * 3 + in[i * 64 + TID];
  }
  out[TID] = sum;
}

KERNEL void named_barrier(int *__restrict out, int *in, int n) {
  in[TID ^ 1] = n;
  int sum = 0;
// expected-remark-re@+2 {{no loads batched: {{.*}}may publish}}
#pragma unroll 4
  for (int i = 0; i < n; ++i) {
    asm volatile("bar.sync 1, 64;");
    sum = sum * 3 + in[i * 64 + TID];
  }
  out[TID] = sum;
}

KERNEL void shared_flag(int *__restrict out, int *in, int n) {
  SHARED volatile int flag;
  in[TID ^ 1] = n;
  int sum = 0;
// expected-remark-re@+2 {{no loads batched: {{.*}}may publish}}
#pragma unroll 4
  for (int i = 0; i < n; ++i) {
    sum += flag;
    sum = sum * 3 + in[i * 64 + TID];
  }
  out[TID] = sum;
}

KERNEL void written_by_asm(int *__restrict out, int *in, long address, int n) {
  asm volatile("st.global.u32 [%0], 0;" : : "l"(address));
  int sum = 0;
// expected-remark-re@+2 {{no loads batched: {{.*}}may publish}}
#pragma unroll 4
  for (int i = 0; i < n; ++i) {
    BARRIER();
    sum = sum * 3 + in[i * 64 + TID];
  }
  out[TID] = sum;
}

// The copy lands at the wait, and the pointer may be to shared memory.
KERNEL void asynchronous_copy(int *__restrict out, int **pointers, int n) {
  int *in = pointers[BLOCK];
  int sum = 0;
// expected-remark-re@+2 {{no loads batched: {{.*}}may publish}}
#pragma unroll 4
  for (int i = 0; i < n; ++i) {
    asm volatile("cp.async.wait_all;");
    sum = sum * 3 + in[i * 64 + TID];
  }
  out[TID] = sum;
}

// Lane 0 waits in the loop for what lane 1 writes after it.
KERNEL void partner_after_loop(int *__restrict out, int *in, int n) {
  int sum = 0;
// expected-remark-re@+2 {{no loads batched: {{.*}}may publish}}
#pragma unroll 4
  for (int i = 0; i < n; ++i) {
    sum = sum * 3 + TID;
    if (TID == 0) {
      __nvvm_bar_warp_sync(3);
      sum += in[i];
    }
  }
  if (TID == 1)
    for (int i = 0; i < n; ++i) {
      in[i] = i;
      __nvvm_bar_warp_sync(3);
    }
  out[TID] = sum;
}

// The same, though every lane comes to the barrier.
KERNEL void partner_by_mask(int *__restrict out, int *in, int n) {
  int sum = 0;
  // expected-remark-re@+2 {{no loads batched: {{.*}}may publish}}
#pragma unroll 4
  for (int i = 0; i < n; ++i) {
    __nvvm_bar_warp_sync(TID == 0 ? 3 : 1U << TID);
    sum = sum * 3 + in[TID * n + i];
  }
  if (TID == 1)
    for (int i = 0; i < n; ++i) {
      in[i] = i;
      __nvvm_bar_warp_sync(3);
    }
  out[TID] = sum;
}

static DEVICE __attribute__((noinline)) void wait_if_first() {
  if (TID == 0)
    __nvvm_bar_warp_sync(3);
}

// Every lane makes the call, yet lane 1 leaves it one barrier ahead of lane 0.
KERNEL void skewed_by_callee(int *__restrict out, int *in, int n) {
  wait_if_first();
  int sum = 0;
  // expected-remark-re@+2 {{no loads batched: {{.*}}may publish}}
#pragma unroll 4
  for (int i = 0; i < n; ++i) {
    __nvvm_bar_warp_sync(3);
    sum = sum * 3 + in[TID * n + i];
  }
  if (TID == 1) {
    in[n - 1] = sum;
    __nvvm_bar_warp_sync(3);
  }
  out[TID] = sum;
}

// The rest can publish writes from outside the block.

KERNEL void global_flag(int *__restrict out, int *in, volatile int *flag,
                        int n) {
  int sum = 0;
// expected-remark-re@+2 {{no loads batched: {{.*}}may publish}}
#pragma unroll 4
  for (int i = 0; i < n; ++i) {
    sum += *flag;
    sum = sum * 3 + in[i * 64 + TID];
  }
  out[TID] = sum;
}

KERNEL void acquire(int *__restrict out, int *in, int *flag, int n) {
  int sum = 0;
// expected-remark-re@+2 {{no loads batched: {{.*}}may publish}}
#pragma unroll 4
  for (int i = 0; i < n; ++i) {
    int seen;
    asm volatile("ld.acquire.gpu.u32 %0, [%1];" : "=r"(seen) : "l"(flag));
    sum += seen;
    sum = sum * 3 + in[i * 64 + TID];
  }
  out[TID] = sum;
}

KERNEL void fence(int *__restrict out, int *in, int n) {
  int sum = 0;
// expected-remark-re@+2 {{no loads batched: {{.*}}may publish}}
#pragma unroll 4
  for (int i = 0; i < n; ++i) {
    __nvvm_membar_gl();
    sum = sum * 3 + in[i * 64 + TID];
  }
  out[TID] = sum;
}

KERNEL void mbarrier(int *__restrict out, int *in, long barrier, int n) {
  int sum = 0;
// expected-remark-re@+2 {{no loads batched: {{.*}}may publish}}
#pragma unroll 4
  for (int i = 0; i < n; ++i) {
    asm volatile("{.reg .pred p; mbarrier.test_wait.b64 p, [%0], 0;}"
                 :
                 : "l"(barrier));
    sum = sum * 3 + in[i * 64 + TID];
  }
  out[TID] = sum;
}

// That kernel is still running, whatever restrict says.
KERNEL void earlier_kernel(int *__restrict out, const int *__restrict in,
                           int n) {
  int sum = 0;
// expected-remark-re@+2 {{no loads batched: {{.*}}may publish}}
#pragma unroll 4
  for (int i = 0; i < n; ++i) {
    asm volatile("griddepcontrol.wait;");
    sum = sum * 3 + in[i * 64 + TID];
  }
  out[TID] = sum;
}

// The line is the user's, not that of the barrier in the header.
KERNEL void names_own_line(int *a, int n) {
// expected-remark@+2 {{on line 210 may publish}}
#pragma unroll 4
  for (int i = 0; i < n; ++i)
    exchange(a, i);
}
