// In the first thread, I + 512 takes the values that Wraps does. I cannot
// overflow, but an estimate of the trips must not conclude the same of Wraps.

// RUN: %cuda -O3 -S -emit-llvm %s -o %t.stock.ll
// RUN: %cuda -O3 -S -emit-llvm %s -o %t.plugin.ll %with-plugin -Rpass=convergent-unroll -Xclang -verify
// RUN: unroll-check %t.stock.ll %t.plugin.ll --arg='i32[64]' --arg='i8[65536]' --arg=30000

#include "device.h"

// Sixteen bits keep the buffer small, and these types are not promoted.
using Signed = _BitInt(16);
using Unsigned = unsigned _BitInt(16);

KERNEL void sum(int *Out, const char *In, int N) {
  int Sum = 0;
  Unsigned Wraps = 0;
#pragma unroll
  // expected-remark@+1 {{with a remainder}}
  for (Signed I = Signed(TID) * Signed(-256); I < Signed(N); I += Signed(512)) {
    Wraps += Unsigned(512);
    Sum += In[32768 + long(Signed(Wraps))];
  }
  Out[TID] = Sum;
}
