// Counts from the command line.

#include "device.h"

extern "C" DEVICE void op(int);

KERNEL void first(int N) {
#pragma unroll 4
  for (int I = 0; I < N; ++I)
    op(1);
#pragma unroll 4
  for (int I = 0; I < N; ++I)
    op(2);
}

KERNEL void second(int N) {
  for (int I = 0; I < N; ++I)
    op(3);
}

// DEFINE: %{clang} = %cuda %with-plugin -O3 -S -emit-llvm %s -o %t.ll \
// DEFINE:   -Rpass=convergent-unroll -fno-caret-diagnostics
// DEFINE: %{set} = -mllvm -convergent-unroll-override
// DEFINE: %{check} = FileCheck %s --implicit-check-not=remark: --implicit-check-not=warning:

// A line names one loop, even one without a pragma.
// RUN: %{clang} %{set}=overrides.cu:12=8 %{set}=overrides.cu:17=2 2>&1 \
// RUN:   | %{check} --check-prefix=LINE
// RUN: grep 'call void @op(i32 noundef 2)' %t.ll | count 9
// LINE: :9:3: remark: unrolled by 4
// LINE: :12:3: remark: unrolled by 8
// LINE: :17:3: remark: unrolled by 2

// A kernel's name covers its pragmas, and 1 keeps a loop rolled.
// RUN: %{clang} %{set}=first=1 2>&1 | %{check} --check-prefix=KERNEL
// RUN: grep 'call void @op(' %t.ll | count 3
// KERNEL: :9:3: remark: left rolled: an override sets its count to 1
// KERNEL: :12:3: remark: left rolled: an override sets its count to 1

// An override for one loop wins over one for its kernel, in either order.
// RUN: %{clang} %{set}='first#2=3' %{set}=first=2 2>&1 \
// RUN:   | %{check} --check-prefix=BOTH
// RUN: %{clang} %{set}=first=2 %{set}=overrides.cu:12=3 2>&1 \
// RUN:   | %{check} --check-prefix=BOTH
// BOTH: :9:3: remark: unrolled by 2
// BOTH: :12:3: remark: unrolled by 3

// Part of a file's name is no match.
// RUN: %{clang} %{set}=rides.cu:9=2 %{set}=third=2 2>&1 \
// RUN:   | %{check} --check-prefix=UNUSED
// UNUSED-COUNT-2: remark: unrolled by 4
// UNUSED:         warning: the override 'rides.cu:9=2' matches no loop
// UNUSED:         warning: the override 'third=2' matches no loop

// RUN: not %{clang} %{set}=first=0 2>&1 | FileCheck %s --check-prefix=ZERO
// ZERO: 'first=0' does not end in =N with a count of 1 or more
