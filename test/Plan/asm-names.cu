// Asm is not copied if the assembler would then see a name defined twice.
//
// RUN: %cuda %with-plugin %expect-remarks -O3 %s
// RUN: %hip %with-plugin %expect-remarks -O3 %s
// RUN: %hip %with-plugin -O3 -w -c %s -o %t.o --no-gpu-bundle-output
// RUN: %if ptxas %{ %cuda %with-plugin -O3 -w -S %s -o %t.ptx && ptxas -arch=sm_80 %t.ptx -o %t.cubin %}

#include "device.h"

#ifdef __AMDGCN__
KERNEL void label(int N) {
#pragma unroll 4
  // expected-warning@+1 {{each copy of its asm would define 'skip' again}}
  for (int I = 0; I < N; ++I)
    asm volatile("s_cbranch_scc0 skip\n s_nop 0\nskip:");
}

KERNEL void uniqueLabels(int N) {
#pragma unroll 4
  // expected-remark@+1 {{unrolled by 4}}
  for (int I = 0; I < N; ++I)
    asm volatile("s_branch skip%= ; note: none\nskip%=:\n s_branch 1f\n1:" :);
}
#else
KERNEL void label(int N) {
#pragma unroll 4
  // expected-warning@+1 {{each copy of its asm would define 'SKIP' again}}
  for (int I = 0; I < N; ++I)
    asm volatile("bra SKIP; SKIP: membar.cta;");
}

KERNEL void declaration(int N) {
#pragma unroll
  // expected-warning@+1 {{would define 'p' again}}
  for (int I = 0; I < 4; ++I)
    asm volatile(".reg .pred p; setp.eq.s32 p, %0, 0;" : : "r"(N));
}

KERNEL void besideUniqueNames(int N) {
#pragma unroll 4
  // expected-warning@+1 {{would define 'b' again}}
  for (int I = 0; I < N; ++I)
    asm volatile(".reg .u32 a%=, b;" :);
#pragma unroll 4
  // expected-warning@+1 {{would define 'B' again}}
  for (int I = 0; I < N; ++I)
    asm volatile("A%=: B: membar.cta;" :);
}

KERNEL void keptApart(int N) {
#pragma unroll 4
  // expected-remark@+1 {{unrolled by 4}}
  for (int I = 0; I < N; ++I) {
    asm volatile("{ .reg .pred p; bra SKIP; SKIP: membar.cta; }");
    asm volatile(".reg .pred q%=; bra L%=; L%=: membar.cta; // note: none" :);
    asm volatile("fence.proxy.alias; /* old: */ membar.cta;");
    asm volatile("{");
    asm volatile(".reg .pred p;");
    asm volatile("}");
  }
}
#endif
