// Instances that agree share a row, and so do the copies of one access.
// RUN: unroll-report --format=json %s -- %no-toolkit > %t.json
// RUN: %fields instances name symbol < %t.json | FileCheck %s --check-prefix=NAME
// RUN: %fields loops requested applied instances < %t.json | FileCheck %s --implicit-check-not=:
// RUN: %fields accesses kind space transactions instances < %t.json \
// RUN:   | FileCheck %s --check-prefix=ACCESS --implicit-check-not=:
// RUN: unroll-report --verbose %s -- %no-toolkit | FileCheck %s --check-prefix=TEXT

#include "device.h"

namespace lib {
template <int Count, int Stride>
__attribute__((global)) void fill(int *a, int n) {
#pragma unroll Count
  for (int i = 0; i < n; ++i) {
    a[1024 * i + Stride * TID] = i;
    BARRIER();
  }
}
template __attribute__((global)) void fill<2, 1>(int *, int);
template __attribute__((global)) void fill<2, 8>(int *, int);
template __attribute__((global)) void fill<4, 1>(int *, int);
#ifdef MORE
template __attribute__((global)) void fill<1, 2>(int *, int);
template __attribute__((global)) void fill<8, 3>(int *, int);
template __attribute__((global)) void fill<16, 4>(int *, int);
template __attribute__((global)) void fill<32, 5>(int *, int);
template __attribute__((global)) void fill<64, 6>(int *, int);
#endif
} // namespace lib

// NAME: lib::fill: ["lib::fill<2, 1>", "_ZN3lib4fillILi2ELi1EEEvPii"]

// CHECK: lib::fill: [2, 2, [0, 1]]
// CHECK: lib::fill: [4, 4, [2]]

// ACCESS: lib::fill: ["store", "global", 4, [0, 2]]
// ACCESS: lib::fill: ["store", "global", 32, [1]]

// Only the worst instance of an access is a warning.
// RUN: unroll-report %s -- %no-toolkit -DMORE | FileCheck %s --check-prefix=BRIEF \
// RUN:   --implicit-check-not=warning:
// BRIEF: warning: {{.*}} 32 sectors a request
// A table of many different costs is folded under their range.
// RUN: %if ptxas %{ unroll-report --format=html --nvcc=false %s -- %nvptx-flags -DMORE \
// RUN:   | FileCheck %s --check-prefix=HTML %}
// HTML: <details class=more><summary>registers {{[0-9]+}} to {{[0-9]+}}</summary>

// TEXT: kernel 'lib::fill' (sm_80, 3 instances,
// TEXT: unroll 2: {{.*}} [in lib::fill<2, 1> and 1 more]
// TEXT: unroll 4: {{.*}} [in lib::fill<4, 1>]
// TEXT: 32 sectors a request, against an ideal of 4 [in lib::fill<2, 8>]

// One adds integers and the other floats, but their loops fare alike.
template <typename T> __attribute__((global)) void sum(T *a, int n) {
  T total = 0;
#pragma unroll 4
  for (int i = 0; i < n; ++i) {
    total = total * total + T(i);
    BARRIER();
  }
  *a = total;
}
template __attribute__((global)) void sum(int *, int);
template __attribute__((global)) void sum(float *, int);
// CHECK: sum: [4, 4, [0, 1]]
// ACCESS: sum: ["store", "global", 1, [0, 1]]
