// SCCP folds the test of a loop that is left by a break, and drops the loop's
// metadata with it. The loop must keep its key.

// DEFINE: %{compile} = %cuda -O3 %with-plugin -S -o /dev/null %s
// RUN: %{compile} -mllvm -convergent-unroll-list-loops -Rpass-analysis=convergent-unroll 2>&1 \
// RUN:   | FileCheck %s --check-prefix=KEY
// RUN: %{compile} -mllvm -convergent-unroll-auto -Rpass-missed=convergent-unroll 2>&1 \
// RUN:   | FileCheck %s --check-prefix=AUTO
// KEY:  remark: {{.*}}rows@{{[0-9a-f]+}}
// AUTO: remark: not chosen for unrolling

#include "device.h"

KERNEL void rows(int *Out, const int *In, int N) {
  SHARED int Row[256];
  for (int I = 0; I < N; ++I) {
    Out[TID] = Row[TID ^ 1] + In[I * 256 + TID];
    BARRIER();
    if (I == N - 1)
      break;
    Row[TID] = Out[TID];
    BARRIER();
  }
}
