// On SPIR-V, facts are about arguments.
//
// DEFINE: %{cl} = clang --target=spirv64 -cl-std=CL2.0 -O3 %with-plugin %s \
// DEFINE:   -mllvm -convergent-unroll-expect='scale(arg0%%16,arg1=8)'
// RUN: %{cl} -S -emit-llvm -o - | FileCheck %s
// RUN: %if spirv-backend && spirv-val %{ %{cl} -c -o %t && spirv-val %t %}
// RUN: not %{cl} -S -emit-llvm -o - 2>&1 \
// RUN:   -mllvm -convergent-unroll-expect='scale(block.x=64)' \
// RUN:   | FileCheck %s --check-prefix=BLOCK
// BLOCK: error: the fact 'block.x=64' does not fit 'scale': this target cannot

// CHECK-LABEL: spir_kernel void @scale(
// CHECK:       icmp eq i32 %{{.*}}, 8
// CHECK:       lshr i32 %{{.*}}, 3
// CHECK:       udiv i32
kernel void scale(global uint *Values, uint Divisor) {
  Values[get_global_id(0)] /= Divisor;
}
