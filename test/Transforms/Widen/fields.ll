; A struct whose fields are used is left to SROA.

; RUN: %opt -convergent-unroll-auto -passes=convergent-unroll-widen -mcpu=sm_80 -S %s | FileCheck %s

target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: @fields(
; CHECK:       call void @llvm.memcpy{{.*}} %held, {{.*}} %in,
; CHECK:       store <4 x i32> {{.*}}, ptr %out
define ptx_kernel void @fields(ptr %in, ptr %out, ptr %first) {
  %held = alloca [4 x float], align 16
  call void @llvm.memcpy.p0.p0.i64(ptr align 16 %held, ptr align 16 %in, i64 16, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr align 16 %out, ptr align 16 %in, i64 16, i1 false)
  %x = load float, ptr %held
  store float %x, ptr %first
  ret void
}
