// Alignment and a divisor turn the copies' accesses into 128-bit ones.
//
// DEFINE: %{expect} = -mllvm -convergent-unroll-expect=
// DEFINE: %{flags} = -O3 -S -o - %s %with-plugin \
// DEFINE:   %{expect}'global(arg0%%16,arg1%%16,arg2%%4)' \
// DEFINE:   %{expect}'lambda(arg0@0%%16,arg0@8%%16,arg0@16%%4,grid.y=1)' \
// DEFINE:   %{expect}'shared(arg1%%4,block.x=64)' %{expect}'stack(arg1%%4)'
// RUN: %cuda %{flags} | FileCheck %s --check-prefix=PTX
// RUN: %hip %{flags} | FileCheck %s --check-prefix=GCN
// RUN: %cuda -O3 -S -o - %s %with-plugin | not grep 'global.*v4'

#include "device.h"

// The test of the address does not cost the general code its `.nc`.
// PTX-LABEL: .entry global(
// PTX-DAG:   ld.global.nc.{{v4.[bf]32|v2.b64}}
// PTX-DAG:   st.global.{{v4.[bf]32|v2.b64}}
// PTX-DAG:   ld.global.nc.{{[bf]32}}
// GCN-LABEL: {{^}}global:
// GCN:       global_load_dwordx4
KERNEL void global(float *__restrict Out, const float *__restrict In, int N) {
#pragma unroll 4
  for (int I = 0; I < N; ++I)
    Out[TID * N + I] = 2 * In[TID * N + I];
}

// PTX-LABEL: .entry shared(
// PTX:       ld.shared.{{v4.[bf]32|v2.b64}}
// GCN-LABEL: {{^}}shared:
// GCN:       ds_read_b128
KERNEL void shared(float *Out, int N) {
  static SHARED float Tile[4096];
  Tile[TID] = Out[TID];
  BARRIER();
  float Sum = 0;
#pragma unroll 4
  for (int I = 0; I < N; ++I)
    Sum += Tile[TID * N + I];
  Out[TID] = Sum;
}

// PTX-LABEL: .entry stack(
// PTX:       ld.local.{{v4.[bf]32|v2.b64}}
KERNEL void stack(float *Out, int N) {
  float Table[512] = {};
  Table[TID] = Out[TID];
  float Sum = 0;
#pragma unroll 4
  for (int I = 0; I < N; ++I)
    Sum += Table[I];
  Out[TID] = Sum;
}

// A closure is not copied to the stack.
// PTX-LABEL: .entry {{.*}}lambda
// PTX-NOT:   .local
// PTX:       ld.global.{{v4.[bf]32|v2.b64}}
// GCN-LABEL: {{^_Z.*}}lambda
// GCN:       ScratchSize: 0
struct Closure {
  float *Out;
  const float *In;
  int N;
  DEVICE void operator()(int Row) const {
    float Sum = 0;
#pragma unroll 4
    for (int I = 0; I < N; ++I)
      Sum += In[Row * N + I];
    Out[Row] = Sum;
  }
};
template <class Body> __attribute__((global)) void lambda(Body Run) {
  Run(TID);
}
template __attribute__((global)) void lambda(Closure);
