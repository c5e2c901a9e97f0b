// A load stays between the reads of a clock that time it.

// RUN: %cuda -O3 %with-plugin %expect-remarks %s
// RUN: %hip -O3 %with-plugin %expect-remarks %s

#include "device.h"

#define TIMED(Name, Now)                                                       \
  KERNEL void Name(const int *__restrict In, int *__restrict Out, int N) {     \
    int Sum = 0;                                                               \
    _Pragma("unroll 4") for (int I = 0; I < N; ++I) {                          \
      Sum += In[I * 1024 + TID];                                               \
      Sum ^= Now;                                                              \
    }                                                                          \
    Out[TID] = Sum;                                                            \
  }

// expected-remark@+1 {{reads a clock}}
TIMED(cycles, __builtin_readcyclecounter())

#ifdef __AMDGCN__
// expected-remark@+1 {{reads a clock}}
TIMED(memtime, __builtin_amdgcn_s_memtime())
#else
#define READ(Register)                                                         \
  ({                                                                           \
    int Value;                                                                 \
    asm volatile("mov.u32 %0, %%" Register ";" : "=r"(Value));                 \
    Value;                                                                     \
  })

// expected-remark@+1 {{reads a clock}}
TIMED(intrinsic, __nvvm_read_ptx_sreg_clock64())
// expected-remark@+1 {{reads a clock}}
TIMED(clock, READ("clock"))
// expected-remark@+1 {{reads a clock}}
TIMED(timer, READ("globaltimer_lo"))
// expected-remark@+1 {{reads a clock}}
TIMED(counter, READ("pm3"))
// expected-remark@+1 {{4 of 4 loads}}
TIMED(noClock, READ("smid"))
#endif
