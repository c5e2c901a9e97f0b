// Batching can be turned off, which leaves the unrolling as it is.

// DEFINE: %{compile} = %cuda -O2 %with-plugin -S -emit-llvm %s -o %t.ll \
// DEFINE:   -Rpass=convergent-unroll -fno-caret-diagnostics
// RUN: %{compile} 2>&1 | FileCheck %s --check-prefix=ON-REMARK
// RUN: FileCheck %s --check-prefix=ON < %t.ll
// RUN: %{compile} -mllvm -convergent-unroll-batch-loads=false 2>&1 \
// RUN:   | FileCheck %s --check-prefix=OFF-REMARK --implicit-check-not=loads
// RUN: FileCheck %s --check-prefix=OFF < %t.ll

#include "device.h"

// ON-REMARK: unrolled by 2{{.*}}; 2 of 2 loads issued together
// ON:        load i32
// ON-NOT:    store
// ON:        load i32
// ON:        store i32

// OFF-REMARK: unrolled by 2
// OFF:        load i32
// OFF-NOT:    load
// OFF:        store i32
// OFF:        load i32
KERNEL void copy(int *__restrict out, const int *in) {
#pragma unroll 2
  for (int i = 0; i < 1024; ++i) {
    out[i * 64 + TID] = in[i * 64 + TID];
    BARRIER();
  }
}
