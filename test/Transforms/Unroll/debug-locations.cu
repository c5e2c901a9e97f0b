// Copies keep their statements' lines, and new branches get the loop's.
//
// RUN: %cuda %with-plugin -O2 -gline-tables-only -S -emit-llvm %s -o - \
// RUN:   | FileCheck %s --implicit-check-not='br i1 {{[^!]*$}}'

#include "device.h"

extern "C" DEVICE void op(int);

// CHECK-LABEL: @lines(
// CHECK:       call void @op({{.*}} !dbg ![[FIRST:[0-9]+]]
// CHECK:       call void @op({{.*}} !dbg ![[SECOND:[0-9]+]]
// CHECK:       call void @op({{.*}} !dbg ![[FIRST]]
// CHECK:       call void @op({{.*}} !dbg ![[SECOND]]
// CHECK:       br i1 {{.*}} !dbg ![[LOOP:[0-9]+]], !llvm.loop ![[MAIN:[0-9]+]]
// CHECK:       call void @op({{.*}} !dbg ![[FIRST]]
// CHECK:       call void @op({{.*}} !dbg ![[SECOND]]
// CHECK:       br i1 {{.*}} !dbg ![[LOOP]], !llvm.loop ![[REST:[0-9]+]]
KERNEL void lines(int N) {
#pragma unroll 2
  // CHECK-DAG: ![[LOOP]] = !DILocation(line: [[@LINE+1]],
  for (int I = 0; I < N; ++I) {
    // CHECK-DAG: ![[FIRST]] = !DILocation(line: [[@LINE+1]],
    op(I);
    // CHECK-DAG: ![[SECOND]] = !DILocation(line: [[@LINE+1]],
    op(N);
  }
}

// Both loops still say where they start, for later remarks.
// CHECK-DAG: ![[MAIN]] = distinct !{![[MAIN]], ![[LOOP]],
// CHECK-DAG: ![[REST]] = distinct !{![[REST]], ![[LOOP]],
