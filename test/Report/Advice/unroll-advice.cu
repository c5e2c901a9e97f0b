// The advice on loops is what the automatic mode does.

// RUN: unroll-report --format=json %s -- %no-toolkit > %t.json
// RUN: %fields suggestions kind line pragma < %t.json > %t
// RUN: unroll-report --format=json %s -- %no-toolkit -mllvm -convergent-unroll-auto > %t.auto.json
// RUN: %fields loops line applied < %t.auto.json >> %t
// RUN: %fields suggestions flag < %t.json | cut -d '"' -f 2 > %t.flag
// RUN: xargs -a %t.flag unroll-report --format=json %s -- %no-toolkit | %fields loops line applied >> %t
// RUN: FileCheck %s < %t
// CHECK:      strided: ["unroll", [[#LINE:]], "#pragma unroll [[#COUNT:]]"]
// CHECK-NEXT: strided: {{\[}}[[#LINE]], [[#COUNT]]]
// CHECK-NEXT: decided:
// CHECK-NEXT: strided: {{\[}}[[#LINE]], [[#COUNT]]]

// A build that has taken the advice gets none.
// RUN: %fields suggestions kind < %t.auto.json | count 0

#include "device.h"

KERNEL void strided(float *out, const float *in, int n) {
  float sum = 0;
  for (int i = TID; i < n; i += BLOCK_SIZE)
    sum += in[i];
  out[TID] = sum;
}

KERNEL void decided(float *out, const float *in, int n) {
  float sum = 0;
#pragma nounroll
  for (int i = TID; i < n; i += BLOCK_SIZE)
    sum += in[i];
  out[TID] = sum;
}
