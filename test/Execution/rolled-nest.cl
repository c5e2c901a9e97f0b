// In this kernel of the random tester's, a batch's conditions are hoisted from
// a loop that then stays rolled. The batch must be planned with them back in
// their places.

// REQUIRES: llvm-22, frontend
// DEFINE: %{cl} = clang -x cl -cl-std=CL2.0 --target=spir64 -I %root/tools/testing/unroll-fuzz
// DEFINE: %{run} = %compare --kernel=k --block=40
// RUN: %{cl} %before
// RUN: %{cl} %after %with-frontend 2>&1 | FileCheck %s
// RUN: %{run} --arg=i32[640] --arg=i32[640] --arg=i32[256] --arg=0 --arg=2 --arg=7 --arg=9 --arg=7 \
// RUN:   --arg=5 --arg=5 --arg=i32[320] --arg=4 --arg=i32[256] --arg=22 --arg=53
// RUN: %{run} --arg=i32[640] --arg=i32[640] --arg=i32[256] --arg=0 --arg=2 --arg=3 --arg=8 --arg=0 \
// RUN:   --arg=1 --arg=8 --arg=i32[320] --arg=7 --arg=i32[256] --arg=61 --arg=53
// RUN: %{run} --arg=i32[640] --arg=i32[640] --arg=i32[256] --arg=0 --arg=4 --arg=3 --arg=8 --arg=5 \
// RUN:   --arg=4 --arg=0 --arg=i32[320] --arg=6 --arg=i32[256] --arg=70 --arg=34

#include "prelude.h"

#define PARAMETERS                                                             \
  GLOBAL u32 *__restrict out, GLOBAL const u32 *__restrict twin,               \
      GLOBAL const u32 *in, i32 n2, i32 n4, i32 n5, i32 n6, i32 n9, i32 n10,   \
      i32 n12, GLOBAL u32 *p13, i32 n17, GLOBAL const u32 *p19, i32 n22,       \
      i32 n25
#define ARGUMENTS                                                              \
  out, twin, in, n2, n4, n5, n6, n9, n10, n12, p13, n17, p19, n22, n25

DEVICE u32 f3(local u32 *a, local u32 *b, GLOBAL const u32 *in, u32 acc, u32 me,
              i32 round, i32 key, i32 trips) {
#pragma ivdep safelen(2)
#pragma unroll 2
  for (i32 i = 0; i < 3; ++i) {
    if (1 && i % 2 == 0)
      acc = acc * 9 + a[(i + key) % 2];
    if (1 && i % 2 == 0)
      acc = acc * 9 + a[(i + key) % 2];
  }
  return acc;
}
DEVICE NOINLINE GLOBAL u32 *at14(GLOBAL u32 *p, u32 n) { return p + n; }
DEVICE NOINLINE GLOBAL const u32 *at21(GLOBAL const u32 *p, u32 n) {
  return n == ~0U ? 0 : p + n;
}
DEVICE u32 f23(u32 acc, i32 given, PARAMETERS) {
  const u32 me = TID_Y * BLOCK_SIZE + TID;
  const u32 id = BLOCK * 40 + me;
#pragma unroll
  for (i32 j20 = 0; j20 < 2; ++j20) {
    if (given + j20 < n22) {
      acc ^= load_unordered((GLOBAL const u32 *)at21(p19, given + j20 * 1 + 0));
      acc ^= load_streaming((GLOBAL const u32 *)(in + (given + j20 * 1 + 0)));
      acc += *(p19 + (given + j20 * 1 + 1));
    }
  }
  return acc;
}
DEVICE u32 f26(u32 acc, i32 given, PARAMETERS) {
  const u32 me = TID_Y * BLOCK_SIZE + TID;
  const u32 id = BLOCK * 40 + me;
  __attribute__((opencl_unroll_hint(3))) for (i32 j24 = 0; j24 < 3; ++j24) {
    if ((i32)me + j24 < n25) {
      acc ^= *(p19 + (given + j24 * 1 + 32));
    }
  }
  return acc;
}
DEVICE NOINLINE GLOBAL const u32 *at28(GLOBAL const u32 *p, u32 n) {
  return p + n;
}
DEVICE u32 f29(u32 acc, i32 given, PARAMETERS) {
  const u32 me = TID_Y * BLOCK_SIZE + TID;
  const u32 id = BLOCK * 40 + me;
  __attribute__((opencl_unroll_hint(2))) for (i32 j27 = 0; j27 < 2; ++j27) {
    acc += *at28(at28(p19, 0), given + j27 * 2 + 0);
    acc += *(in + (given + j27 * 16 + 1));
  }
  return acc;
}
KERNEL void k(PARAMETERS) {
  const u32 me = TID_Y * BLOCK_SIZE + TID;
  const u32 id = BLOCK * 40 + me;
  u32 acc = id;
  SHARED u32 row1[640];
  for (i32 w = 0; w < 16; ++w)
    (row1 + me * 16)[w] = w;
  SHARED i32 tile8[40];
  tile8[me] = n9;
  BARRIER();
  if ((i32)(in[(TID < 32)] % 4) == 1)
    return;
  {
    local u32 *a = row1 + me * 16;
    local u32 *b = row1 + me * 16 + n2;
    i32 trips = n5;
    acc += a[0];
#pragma nounroll
    for (i32 round = 0; round < n4; ++round) {
      i32 key = in[(round + me) % 256] % 2;
      acc = f3(a, b, in, acc, me, round, key, trips);
    }
    for (i32 w = 0; w < 16; ++w)
      acc = acc * 3 + a[w];
  }
  if (in[(0 * 4 + (i32)(((GLOBAL const volatile u32 *)in)[TID / 64] % 4)) %
         256] < 20) {
    u32 c11 = -1;
    __attribute__((opencl_unroll_hint(2))) for (i32 j7 = 0;
                                                j7 < (tile8 + (0))[0]; ++j7) {
      ++c11;
      if ((c11 + (i32)(in[GRID_SIZE] % 4)) % 3 == 2) {
        acc = acc * 11 + *at14((p13 + BLOCK * 320), c11 * 40 + me);
        *((p13 + BLOCK * 320) + (c11 * 40 + me + 40)) = acc;
      }
      acc = acc * 3 + (u32)j7;
    }
    acc += c11;
  }
  i32 m16 = (n17) / 2 * 2;
  u32 c18 = -1;
// CHECK: :[[@LINE+2]]:{{.*}} left rolled
#pragma unroll
  for (i32 j15 = 2; j15 < m16; j15 += 1) {
    ++c18;
    acc = acc * 7 + ACTIVE();
    acc = acc * 3 + (u32)j15;
    u32 r30 = f26(0, (me) % 128, ARGUMENTS);
    if (r30 & 1)
      r30 += in[r30 % 256];
    u32 r31 = f23(0, (me + 1) % 128, ARGUMENTS);
    while (in[r31 % 256] > 40)
      ++r31;
    u32 r32 = f23(0, (r31) % 128, ARGUMENTS);
    u32 r33 = f23(0, (me + 1) % 128, ARGUMENTS);
    WARP_BARRIER(~0U);
    u32 r34 = f23(0, (r32) % 128, ARGUMENTS);
    acc = acc * 5 + COUNT(~0U, (acc >> 1 & 1) != 0);
    acc = acc * 3 + r30;
    acc = acc * 3 + r31;
    acc = acc * 3 + r32;
    acc = acc * 3 + r33;
    acc = acc * 3 + r34;
  }
  acc += c18;
  BARRIER();
  out[id * 16] = acc;
}
