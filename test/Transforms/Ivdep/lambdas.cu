// array(A) covers the accesses that a lambda makes by that name.

// RUN: %cuda -O3 --config=%build/convergent-unroll.cfg %unchecked -S -o /dev/null \
// RUN:   -Rpass=convergent-unroll -Xclang -verify %s

#include "device.h"

#define LOOP                                                                   \
  _Pragma("ivdep array(Data)") _Pragma("unroll 4") for (int I = 0; I < N; ++I)

KERNEL void byReference(int *Data, int Row, int N) {
  // expected-remark@+1 {{4 of 4 loads issued together}}
  LOOP[&] { Data[(I * I) ^ Row] += 1; }
  ();
}

KERNEL void byValue(int *Data, int Row, int N) {
  // expected-remark@+1 {{4 of 4 loads issued together}}
  LOOP[=] { Data[(I * I) ^ Row] += 1; }
  ();
}

// These are other names, which the promise leaves alone.
KERNEL void otherPointer(int *Data, int *Other, int Row, int N) {
  // expected-remark@+1 {{no loads batched}}
  LOOP[&] { Other[(I * I) ^ Row] += Data != nullptr; }
  ();
}

KERNEL void parameter(int *Data, int Row, int N) {
  // expected-remark@+1 {{no loads batched}}
  LOOP[&](int *Copy) { Copy[(I * I) ^ Row] += 1; }
  (Data);
}

KERNEL void shifted(int *Data, int Row, int N) {
  // expected-remark@+1 {{no loads batched}}
  LOOP[&, Next = Data + 1] { Next[(I * I) ^ Row] += 1; }
  ();
}
