// An access that LLVM moves out of its loop loses its line, but is reported on it.
// RUN: unroll-report --format=json %s -- %no-toolkit \
// RUN:   | %fields accesses object kind line | FileCheck %s --implicit-check-not=null

#include "device.h"

KERNEL void k(float *__restrict sum, const float *__restrict scale, int n) {
  for (int i = 0; i < n; ++i) {
    // CHECK-DAG: ["scale", "load", [[#@LINE+1]]]
    float step = (scale[TID] / n) * i;
    // CHECK-DAG: ["sum", "load", [[#@LINE+2]]]
    // CHECK-DAG: ["sum", "store", [[#@LINE+1]]]
    sum[TID] += step;
  }
}
