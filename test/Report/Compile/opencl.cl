// Clang 22's second copy of a kernel does not show, on any target.
// DEFINE: %{check} = %fields loops line requested applied | FileCheck %s --implicit-check-not=:
// RUN: unroll-report --format=json %s | %{check}
// RUN: unroll-report --format=json %s -- -mcpu=gfx1100 %no-toolkit | %{check}
// RUN: unroll-report --format=json %s -- --target=nvptx64 | %{check}
// RUN: unroll-report --format=json --block=64 %s > %t.json
// RUN: %fields accesses line called_from < %t.json | FileCheck %s --check-prefix=ACCESS
// RUN: %fields kernels arch block < %t.json | FileCheck %s --check-prefix=KERNEL

// The shape that a kernel requires wins over --block.
// KERNEL: k: ["spirv64", [16, 4, 1]]
__attribute__((reqd_work_group_size(16, 4, 1))) kernel void k(global int *a,
                                                              int n) {
  // CHECK: k: {{\[}}[[#@LINE+2]], 4, 4]
  // ACCESS: k: {{\[}}[[#@LINE+2]], null]
  __attribute__((opencl_unroll_hint(4))) for (int i = 0; i < n; ++i) {
    a[get_local_id(0)] = i;
    barrier(CLK_GLOBAL_MEM_FENCE);
  }
}

// LLVM 19 assumes figures for such a callee, where later versions give none.
// RUN: %if llvm-22 %{ unroll-report %s -- -mcpu=gfx90a -nogpulib | FileCheck %s --check-prefix=NO-COST %}
// NO-COST: note: no registers or occupancy for 'k': it calls a function that has no body
