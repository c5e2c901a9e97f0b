// A load moves only on a proof. Each pair of kernels differs in what it needs.

// RUN: %cuda -O3 %with-plugin %expect-remarks %s

#include "device.h"

#define SYNCWARP() __nvvm_bar_warp_sync(~0U)

static DEVICE __attribute__((noinline)) int *rowOf(int *Base, int Row) {
  return Base + Row * 32;
}

// What a call returns may be based on the restrict pointer that it was given.
KERNEL void returned(int *__restrict A, int N) {
#pragma unroll 4
  // expected-remark-re@+1 {{no loads batched: {{.*}}may alias}}
  for (int I = 0; I < N; ++I)
    rowOf(A, I + 1)[TID] = A[I * 32 + TID] + 1;
}

KERNEL void returnedOther(const int *__restrict A, int *B, int N) {
#pragma unroll 4
  // expected-remark@+1 {{4 of 4 loads issued together}}
  for (int I = 0; I < N; ++I)
    rowOf(B, I + 1)[TID] = A[I * 32 + TID] + 1;
}

// Half the warp is a barrier behind, so the loop's last barrier is the other
// half's first after the store.
KERNEL void barrierApart(int *In, int *__restrict Out, int N) {
  int Sum = 0;
  if (TID >= 16)
    SYNCWARP();
#pragma unroll 4
  // expected-remark-re@+1 {{no loads batched: __syncwarp() {{.*}}may publish}}
  for (int I = 0; I < N; ++I) {
    SYNCWARP();
    Sum += In[I * 32 + TID];
  }
  In[TID] = Sum;
  if (TID < 16)
    SYNCWARP();
}

KERNEL void inStep(int *In, int *__restrict Out, int N) {
  int Sum = 0;
  SYNCWARP();
#pragma unroll 4
  // expected-remark@+1 {{4 of 4 loads issued together}}
  for (int I = 0; I < N; ++I) {
    SYNCWARP();
    Sum += In[I * 32 + TID];
  }
  In[TID] = Sum;
}

// Another warp finishes, stores and raises the flag. Lane 32 passes that on.
KERNEL void relayed(int *In, int N) {
  SHARED volatile int Done;
  int Sum = 0;
  while (TID == 32 && !Done) {
  }
#pragma unroll 4
  // expected-remark-re@+1 {{no loads batched: {{.*}}may publish}}
  for (int I = 0; I < N; ++I) {
    SYNCWARP();
    Sum += In[I * 32 + TID];
  }
  In[TID + 64] = Sum;
  Done = 1;
}

extern SHARED int First[], Second[];

KERNEL void twoNames(const int *__restrict In, int *__restrict Out, int N) {
  int Sum = 0;
#pragma unroll 4
  // expected-remark@+1 {{no loads batched: an address}}
  for (int I = 0; I < N; ++I) {
    Sum += In[First[I * 32 + TID]];
    Second[(I + 1) * 32 + TID] = I;
  }
  Out[TID] = Sum;
}

// The shuffle's partner may be waiting for the arrival.
KERNEL void signalThenShuffle(const int *__restrict In, int *__restrict Out,
                              int N) {
  SHARED long Gate;
  int Sum = 0;
#pragma unroll 4
  // expected-remark@+1 {{no loads batched: an address}}
  for (int I = 0; I < N; ++I) {
    __nvvm_mbarrier_arrive_shared(
        (long __attribute__((address_space(3))) *)&Gate);
    Sum += In[SHUFFLE(TID, I)];
  }
  Out[TID] = Sum;
}

KERNEL void releaseThenShuffle(const int *__restrict In, int *Flag, int N) {
  int Sum = 0;
#pragma unroll 4
  // expected-remark@+1 {{no loads batched: an address}}
  for (int I = 0; I < N; ++I) {
    asm volatile("st.release.gpu.u32 [%0], %1;" : : "l"(Flag), "r"(I));
    Sum += In[SHUFFLE(TID, I)];
  }
  Flag[TID + 1] = Sum;
}

// Here a lane does wait, and only exits keep ptxas from moving the shuffle.
KERNEL void awaited(int *Out, int N) {
  SHARED volatile int Flag;
  while (TID == 1 && !Flag) {
  }
#pragma unroll 4
  // expected-remark@+1 {{exits kept: another lane may wait for a volatile access}}
  for (int I = 0; I < N; ++I) {
    Flag = I;
    Out[I] = SHUFFLE(TID, I);
  }
}

KERNEL void storeThenShuffle(const int *__restrict In, int *Out, int N) {
#pragma unroll 4
  // expected-remark@+1 {{4 of 4 loads issued together}}
  for (int I = 0; I < N; ++I)
    Out[I * 32 + TID] = In[SHUFFLE(TID, I)];
}

// The guard checks that the stride is positive, so each copy has its own element.
KERNEL void inPlace(int *A, int N, int Stride) {
#pragma unroll 4
  // expected-remark@+1 {{4 of 4 loads issued together}}
  for (int I = TID; I < N; I += Stride)
    A[I] *= 3;
}

// Here the stride is not the counter's, and may be 0.
KERNEL void inOnePlace(int *A, int N, int Stride) {
#pragma unroll 4
  // expected-remark-re@+1 {{no loads batched: {{.*}}may alias}}
  for (int I = 0; I < N; ++I)
    A[I * Stride] *= 3;
}

static DEVICE int loadStreaming(const int *From) {
  int Value;
  asm volatile("ld.global.cs.s32 %0, [%1];" : "=r"(Value) : "l"(From));
  return Value;
}
static DEVICE void storeStreaming(int *To, int Value) {
  asm("st.global.cs.s32 [%0], %1;" : : "l"(To), "r"(Value) : "memory");
}

KERNEL void hinted(int *__restrict Out, const int *__restrict In, int N) {
#pragma unroll 4
  // expected-remark@+1 {{4 of 4 loads issued together}}
  for (int I = TID; I < N; I += 256)
    storeStreaming(Out + I, loadStreaming(In + I));
}

KERNEL void hintedAlias(int *A, int N) {
#pragma unroll 4
  // expected-remark-re@+1 {{no loads batched: asm "st.global.cs{{.*}}may alias}}
  for (long I = TID; I < N; I += 256)
    storeStreaming(A + I + 256, loadStreaming(A + I));
}

KERNEL void blockFence(int *__restrict Out, const int *__restrict In, int N) {
#pragma unroll 4
  // expected-remark@+1 {{4 of 4 loads issued together}}
  for (int I = TID; I < N; I += 256) {
    Out[I] = In[I];
    __nvvm_membar_cta();
  }
}

// The remark names the wait, not the barrier that passes on what it heard.
KERNEL void afterEarlierKernel(const int *__restrict In, int *__restrict Out,
                               int N) {
  asm volatile("griddepcontrol.wait;");
#pragma unroll 4
  // expected-remark@+1 {{no loads batched: asm "griddepcontrol.wait;" on line}}
  for (int I = 0; I < N; ++I)
    exchange(Out, In[I]);
}

KERNEL void unknownSpace(int *__restrict Out,
                         int __attribute__((address_space(7))) * In, int N) {
#pragma unroll 4
  // expected-remark@+1 {{no loads batched}}
  for (int I = 0; I < N; ++I)
    Out[I] = In[I];
}
