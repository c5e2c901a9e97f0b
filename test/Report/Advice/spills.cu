// A spill is put down to the loop that LLVM unrolled unasked, and the flag cures it.

// DEFINE: %{report} = unroll-report --format=json %s -- -x hip --offload-arch=gfx90a %no-toolkit
// RUN: %{report} | %fields suggestions kind line pragma | FileCheck %s
// RUN: %{report} -Xclang -mllvm -Xclang -convergent-unroll-override=spills.cu:16=1 \
// RUN:   | %fields suggestions kind | not grep spill

#include "device.h"

KERNEL __attribute__((amdgpu_num_vgpr(24))) void
twice(double *data, const volatile double *weights) {
  double sum = data[TID];
  const double *__restrict table = (const double *)weights + TID;
  for (int round = 0; round < data[0]; ++round)
    // CHECK: twice: ["spill", [[#@LINE+1]], "#pragma unroll 1"]
    for (int i = 0; i < 32; ++i)
      sum = sum * table[i * 64] + 1;
  data[TID] = sum;
}
