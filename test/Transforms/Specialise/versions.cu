// A version is compiled with its facts, and any other launch runs the general
// code.
//
// DEFINE: %{expect} = -mllvm -convergent-unroll-expect=
// DEFINE: %{facts} = %{expect}'rows(arg0%%16,arg1%%16,arg2%%12,block.x=32)' \
// DEFINE:   %{expect}'rows(arg2=5,arg3=-2,grid.x=2)' \
// DEFINE:   %{expect}'fields(arg1@0=3,arg1@4%%4,arg1@16=7)' \
// DEFINE:   %{expect}'changesFields(arg1@0=3)'
// DEFINE: %{ir} = -O3 -S -emit-llvm %s
// RUN: %cuda %{ir} -Xclang -disable-llvm-passes -o %t.written.ll
// RUN: %cuda %{ir} %with-plugin %{facts} -g -o %t.ll \
// RUN:   -mllvm -convergent-unroll-override=rows/2=2,rows=4 \
// RUN:   -Rpass=convergent-unroll 2>&1 | FileCheck %s --check-prefix=REMARK
// RUN: FileCheck %s < %t.ll --implicit-check-not=convergent_unroll \
// RUN:   --implicit-check-not=alloca --implicit-check-not='addrspace(3) global'
//
// Launches that hit each version, and that miss by each fact.
// DEFINE: %{check} = unroll-check %t.written.ll %t.ll
// DEFINE: %{rows} = --kernel=rows --arg='i32[2048]'
// RUN: %{check} %{rows} --arg='i32[2048]' --arg=-12..25 --arg=-2..-1 --block=32 --grid=2
// RUN: %{check} %{rows} --arg='i32[2048]' --arg=4..12 --arg=-2 --block=64
// RUN: %{check} %{rows} --arg=@0+4100 --arg=12 --arg=3 --block=32
// DEFINE: %{fields} = %{check} --kernel=fields,changesFields --arg='i32[64]'
// RUN: %{fields} --arg='i32[5]=3,8,1,1,7'
// RUN: %{fields} --arg='i32[5]=2,8,1,1,7'
// RUN: %{fields} --arg='i32[5]=3,6,1,1,7'
// RUN: %{fields} --arg='i32[5]=3,8,1,1,9'

#include "device.h"

// Both versions use the one array.
// CHECK: @{{.*}}Row = {{.*}}addrspace(3) global

// CHECK-LABEL: @rows(
// REMARK-DAG: unrolled by 4 with a remainder: {{[^[]*}}[-Rpass
// REMARK-DAG: unrolled by 4 exactly: {{.*}} [version 1]
// REMARK-DAG: unrolled by 2 {{.*}} [version 2]
// REMARK-DAG: version 1 of 'rows' assumes arg0%16, arg1%16, arg2%12, block.x=32:
// REMARK-DAG: version 2 of 'rows' assumes arg2=5, arg3=-2, grid.x=2: {{.*}}divisions by a variable
KERNEL void rows(int *Out, const int *In, int N, int Scale) {
  static SHARED int Row[64];
  int Sum = 0;
#pragma unroll 3
  for (int I = 0; I < N; ++I) {
    Row[TID] = In[TID * N + I] / Scale;
    BARRIER();
    Sum += Row[(TID + GRID_SIZE) % BLOCK_SIZE];
    BARRIER();
  }
  Out[BLOCK * BLOCK_SIZE + TID] = Sum;
}

struct Shape {
  int Divisor, Count;
  float Unused[2];
  struct {
    int Values[1];
  } Inner;
};

static DEVICE int sum(const Shape &Given) {
  Shape Copy = Given;
  int Sum = 0;
#pragma unroll 4
  for (int I = 0; I < Copy.Count; ++I)
    Sum = Sum * 3 + (I + TID) / Copy.Divisor % Copy.Inner.Values[0];
  return Sum;
}

// CHECK-LABEL: @fields(
// REMARK-DAG: version 1 of 'fields' {{.*}} divisions by a variable {{[0-9]+}} -> 0
KERNEL void fields(int *Out, Shape Given) { Out[TID] = sum(Given); }

// What held at the entry says nothing of a field that the kernel writes.
KERNEL void changesFields(int *Out, Shape Given) {
  (&Given.Divisor)[TID % 2] += 2;
  Out[TID] = 1000 / Given.Divisor;
}
