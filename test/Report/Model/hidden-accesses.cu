// Accesses that are no load or store in the IR.
// RUN: unroll-report --format=json --block=32 %s -- %no-toolkit \
// RUN:   | %python %S/../Inputs/rows.py accesses | FileCheck %s

#include "device.h"

extern SHARED __attribute__((aligned(16))) char tile[];
#define IN_TILE(offset)                                                        \
  (unsigned)(long)(__attribute__((address_space(3))) char *)(tile + (offset))

KERNEL void assembly(int *a) {
  int i, j;
  // CHECK: @[[#@LINE+1]] global load 1x4: 5 for 4;
  asm volatile("ld.global.cs.s32 %0, [%1+4];" : "=r"(i) : "l"(a + TID));
  // CHECK: @[[#@LINE+1]] global store 1x4: unknown: the address depends on data loaded from 'a';
  a[i] = 0;
  // CHECK: @[[#@LINE+1]] global load 1x8: 8 for 8;
  asm volatile("ld.global.L2::128B.v2.u32 {%0, %1}, [%2];"
               : "=r"(i), "=r"(j)
               : "l"(a + 2 * TID));
  // CHECK: @[[#@LINE+1]] shared store 1x4: 2 for 1;
  asm volatile("st.shared.b32 [%0], %1;" ::"r"(IN_TILE(8 * TID)), "r"(j));
  // CHECK: @[[#@LINE+1]] global atomic 1x4: 8 for 4;
  asm volatile("red.global.add.noftz.f16x2 [%0], %1;" ::"l"(a + 2 * TID),
               "r"(j));
  // CHECK-NOT: @[[#@LINE+1]]
  asm volatile("prefetch.global.L2 [%0];" ::"l"(a));
}

KERNEL void tiles(char *a) {
  // CHECK: @[[#@LINE+2]] global load 1x16: 16 for 16;
  // CHECK: @[[#@LINE+1]] shared store 1x16: 8 for 4;
  asm volatile(
      "cp.async.cg.shared.global [%0], [%1], %2;" ::"r"(IN_TILE(32 * TID)),
      "l"(a + 16 * TID), "n"(16));
#define LOAD_MATRICES(offset)                                                  \
  asm volatile(                                                                \
      "ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"       \
      : "=r"(w), "=r"(x), "=r"(y), "=r"(z)                                     \
      : "r"(IN_TILE(offset)))
  int w, x, y, z;
  // CHECK: @[[#@LINE+1]] shared load 1x16: 32 for 4;
  LOAD_MATRICES(128 * TID);
  // CHECK: @[[#@LINE+1]] shared load 1x16: 4 for 4;
  LOAD_MATRICES((128 * TID) ^ (TID % 8 * 16));
}

KERNEL void intrinsics(int *a) {
  // CHECK: @[[#@LINE+1]] global atomic 1x4: 16 for 4;
  __nvvm_atom_cta_add_gen_i(a + 4 * TID, 1);
  // CHECK: @[[#@LINE+2]] global load 1x8: 8 for 8;
  // CHECK: @[[#@LINE+1]] shared store 1x8: 2 for 2;
  __nvvm_cp_async_ca_shared_global_8(
      (__attribute__((address_space(3))) char *)(tile + 8 * TID),
      (__attribute__((address_space(1))) int *)(a + 2 * TID));
}

struct Large {
  float values[64];
};

KERNEL void long_copy(Large *to, Large *from) {
  // CHECK: @[[#@LINE+2]] global load {{.*}}: 32 for
  // CHECK: @[[#@LINE+1]] global store {{.*}}: 32 for
  to[TID] = from[TID];
}

// LLVM 22 joins the three loads into one of four words, with a mask.
struct __attribute__((aligned(16))) Body {
  float x, y, z, mass;
};

KERNEL void gaps(float *out, Body *in) {
  Body *body = in + TID;
  // CHECK: @[[#@LINE+1]] global load {{.*}}: 16 for
  float sum = body->x + body->y + body->z;
  // CHECK: @[[#@LINE+1]] global store
  out[TID] = sum;
}
