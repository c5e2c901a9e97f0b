// A `do` loop keeps its pragma when its test turns out to be constant.

// RUN: %cuda -O3 %with-plugin -Rpass=convergent-unroll -Xclang -verify -S -o /dev/null %s

#include "device.h"

static DEVICE int sumUntilNegative(const int *In, int Limit) {
  int Sum = 0, I = 0;
  // expected-remark@+2 {{unrolled by 4}}
#pragma unroll 4
  do {
    int Next = In[I++];
    BARRIER();
    if (Next < 0)
      break;
    Sum += Next;
  } while (Limit < 0 || I < Limit);
  return Sum;
}

KERNEL void unlimited(int *Out, const int *In) {
  Out[TID] = sumUntilNegative(In, -1);
}
