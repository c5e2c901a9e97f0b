// What the automatic mode chooses, what it leaves, and why.

// DEFINE: %{auto} = -O3 --config=%build/convergent-unroll-auto.cfg %as-if-capped -Werror -S -emit-llvm %s
// RUN: %cuda %{auto} -Rpass=convergent-unroll -Rpass-missed=convergent-unroll -Xclang -verify -o %t.ll
// RUN: FileCheck %s --implicit-check-not=convergent_unroll < %t.ll

// RUN: %hip %{auto} -Rpass=convergent-unroll -o /dev/null 2>&1 | FileCheck %s --check-prefix=AMD
// AMD: chosen for unrolling: {{.*}}has not been measured on this target

// An override wins.
// RUN: %cuda %{auto} -Rpass=convergent-unroll -o /dev/null \
// RUN:   -mllvm -convergent-unroll-override=automatic.cu:24=3 2>&1 | FileCheck %s --check-prefix=OVERRIDE
// OVERRIDE: :24:3: remark: unrolled by 3

#include "device.h"

#define STRIDED(I, N) for (int I = TID; I < N; I += BLOCK_SIZE)

// CHECK-LABEL:   @strided(
// CHECK-COUNT-9: load i32
KERNEL void strided(int *Out, const int *In, int N) {
  int Sum = 0;
  // expected-remark@+1 {{its stride keeps}} expected-remark@+1 {{unrolled by 8}}
  STRIDED(I, N) { Sum += In[I]; }
  Out[TID] = Sum;
}

KERNEL void withBarrier(int *__restrict Out, const int *__restrict In, int N) {
  int Sum = 0;
  // expected-remark@+1 {{a barrier, a shuffle or asm}} expected-remark@+1 {{unrolled by 8}}
  for (int I = 0; I < N; ++I) {
    Sum += In[I];
    BARRIER();
  }
  Out[TID] = Sum;
}

// CHECK-LABEL: @array(
// CHECK-NOT:   alloca
// CHECK:       ret void
KERNEL void array(float *Out, const float *In) {
  float Row[16];
  // expected-remark@+1 {{walks a private array}} expected-remark@+1 {{by 16, completely}}
  for (int I = 0; I < 16; ++I) {
    float X = In[I * 64 + TID];
#define STEP X = X * X * X + X * I - 1 / X;
    STEP STEP STEP STEP STEP STEP Row[I] = X;
  }
  Out[TID] = Row[0] + Row[7] + Row[15];
}

KERNEL void counted(int *__restrict Out, const int *In, int N) {
#pragma unroll 2
  // expected-remark@+1 {{unrolled by 2}}
  STRIDED(I, N) { Out[I] = In[I]; }
#pragma nounroll
  // expected-remark@+1 {{left rolled: its pragma, or -fno-unroll-loops, asks}}
  STRIDED(I, N) { Out[I] += In[I]; }
}

KERNEL void passedOver(int *Out, const int *In, const double *Wide, int N) {
  int Sum = 0, At = TID;
  // expected-remark@+1 {{LLVM or the back end unrolls it already}}
  for (int I = 0; I < N; ++I)
    Out[I] = In[I + TID];
  // expected-remark@+1 {{depends on earlier work}}
  STRIDED(I, N) { At = In[At]; }
  // expected-remark@+1 {{may alias}}
  STRIDED(I, N) { Out[I] = In[I]; }
  // expected-remark@+1 {{only a few times}}
  STRIDED(I, 256) { Sum += In[I]; }
  // expected-remark@+1 {{does not wait for global memory}}
  STRIDED(I, N) { Sum = Sum * I + 1; }
  // expected-remark@+1 {{copies that keep their exits}}
  STRIDED(I, N) {
    if (In[I] == Sum)
      break;
    ++Sum;
  }
  // expected-remark@+1 {{more registers than they are worth}}
  STRIDED(I, N) {
    Sum += Wide[I] + Wide[I + 1] + Wide[I + 2] + Wide[I + 3] + Wide[I + 4];
  }
  Out[TID] = Sum + At;
}
