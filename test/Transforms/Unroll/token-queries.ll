; OpenCL's queries are convergent, so none is added to a function with tokens.
;
; RUN: %opt -passes=convergent-unroll -S %s | FileCheck %s

target triple = "spir64-unknown-unknown"

declare spir_func i64 @_Z12get_local_idj(i32) convergent nounwind willreturn memory(none)
declare spir_func i64 @_Z14get_local_sizej(i32) convergent nounwind willreturn memory(none)
declare spir_func void @_Z7barrierj(i32) convergent nounwind

; CHECK-LABEL:   @strided(
; CHECK-NOT:     get_local_size
; CHECK-COUNT-4: call spir_func void @_Z7barrierj
define spir_kernel void @strided(i32 %n) convergent {
entry:
  %token = call token @llvm.experimental.convergence.entry()
  %id = call spir_func i64 @_Z12get_local_idj(i32 0) [ "convergencectrl"(token %token) ]
  %first = trunc i64 %id to i32
  br label %loop
loop:
  %i = phi i32 [ %first, %entry ], [ %i.next, %loop ]
  %heart = call token @llvm.experimental.convergence.loop() [ "convergencectrl"(token %token) ]
  call spir_func void @_Z7barrierj(i32 1) [ "convergencectrl"(token %heart) ]
  %i.next = add nsw i32 %i, 64
  %more = icmp slt i32 %i.next, %n
  br i1 %more, label %loop, label %exit, !llvm.loop !0
exit:
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.unroll.count", i32 4}
