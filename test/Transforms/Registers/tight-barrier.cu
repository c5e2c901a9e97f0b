// A loop with a barrier must not cost a resident block.

// RUN: %cuda -O3 %with-plugin %s %expect-remarks

#include "device.h"

/// Holds registers from its construction until it is stored.
template <int Count> struct Crowd {
  DEVICE explicit Crowd(const volatile int *From) {
    for (int &Value : Values)
      Value = *From;
  }
  DEVICE void store(volatile int *To) const {
    for (int Value : Values)
      *To = Value;
  }
  int Values[Count];
};

static SHARED int Cell;

KERNEL void counted(int *__restrict Out, const int *__restrict In, int N) {
  Crowd<20> Live(&Cell);
#pragma unroll 4
  // expected-remark-re@+1 {{by 4 with its exits kept: {{.*}}cost a resident block}}
  for (int I = 0; I < N; ++I)
    exchange(Out, In[I * 1024 + TID]);
  Live.store(&Cell);
}

KERNEL void bare(int *__restrict Out, const int *__restrict In, int N) {
  Crowd<20> Live(&Cell);
#pragma unroll
  // expected-remark-re@+1 {{left rolled: {{.*}}cost a resident block}}
  for (int I = 0; I < N; ++I)
    exchange(Out, In[I * 1024 + TID]);
  Live.store(&Cell);
}

// Launch bounds say that the registers are there.
KERNEL void __attribute__((launch_bounds(256)))
bounded(int *__restrict Out, const int *__restrict In, int N) {
  Crowd<20> Live(&Cell);
#pragma unroll 4
  // expected-remark@+1 {{by 4 with a remainder}}
  for (int I = 0; I < N; ++I)
    exchange(Out, In[I * 1024 + TID]);
  Live.store(&Cell);
}

// The addresses of a tile's elements differ by constants, and share registers.
// In the IR of LLVM 19 the estimate does not see that.
#if __clang_major__ >= 22
KERNEL void tiled(const float *__restrict In, float *__restrict Out, int N) {
  static SHARED float Left[16][8], Right[8][16];
  int Row = TID / 16, Column = TID % 16;
  float Upper = 0, Lower = 0;
#pragma unroll 4
  // expected-remark@+1 {{8 of 8 loads issued together}}
  for (int I = 0; I < N; ++I) {
    Left[Column][Row] = In[I * 256 + 2 * TID];
    Right[TID % 8][TID / 8] = In[I * 256 + 2 * TID + 1];
    BARRIER();
    for (int J = 0; J < 8; ++J) {
      Upper += Left[Row][J] * Right[J][Column];
      Lower += Left[Row + 8][J] * Right[J][Column];
    }
    BARRIER();
  }
  Out[TID] = Upper - Lower;
}
#endif
