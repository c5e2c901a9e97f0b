// Asm with several barriers, or with one that some threads skip, can leave
// warps out of step, so that a write after the loop is published in it.

// RUN: %cuda -O3 %with-plugin %expect-remarks %s
// RUN: %hip -O3 %with-plugin %expect-remarks %s

#include "device.h"

#define AFTER(Name, ...)                                                       \
  KERNEL void Name(int *Data, int N) {                                         \
    int Sum = 0;                                                               \
    asm volatile(__VA_ARGS__ ::: "memory");                                    \
    _Pragma("unroll 4") for (int I = 0; I < N; ++I) {                          \
      BARRIER();                                                               \
      Sum += Data[I * 64 + TID];                                               \
    }                                                                          \
    Data[TID ^ 32] = Sum;                                                      \
  }

#ifdef __AMDGCN__
// expected-remark@+1 {{4 of 4 loads}}
AFTER(one, "s_barrier")
// expected-remark@+1 {{no loads batched}}
AFTER(two, "s_barrier\n s_barrier")
#else
#define IF_LATE(Text)                                                          \
  "{ .reg .pred p; .reg .u32 t; mov.u32 t, %%tid.x; setp.ge.u32 p, t, 32;"     \
  "@p " Text " }"

// expected-remark@+1 {{4 of 4 loads}}
AFTER(one, "bar.sync 0;")
// expected-remark@+1 {{4 of 4 loads}}
AFTER(oneInWarp, "bar.warp.sync -1;")
// expected-remark@+1 {{no loads batched}}
AFTER(two, "bar.sync 0; bar.sync 0;")
// expected-remark@+1 {{no loads batched}}
AFTER(arrival, "bar.sync 0; bar.arrive 1, 64;")
// expected-remark@+1 {{no loads batched}}
AFTER(guarded, IF_LATE("bar.sync 0; bar.sync 0;"))
// expected-remark@+1 {{no loads batched}}
AFTER(guardedInWarp, IF_LATE("bar.warp.sync -1;"))
// expected-remark@+1 {{no loads batched}}
AFTER(ownMask, "{ .reg .u32 m; mov.u32 m, %%lanemask_eq; bar.warp.sync m; }")
// expected-remark@+1 {{no loads batched}}
AFTER(branch, IF_LATE("bra DONE; bar.sync 0; DONE:"))
#endif
