; A `convergence.loop` that is the heart of no loop gives way to its parent token.
;
; RUN: %opt -passes=convergent-unroll -S %s | FileCheck %s

target triple = "nvptx64-nvidia-cuda"

declare void @op() convergent

; The inner loop is unrolled completely.
; CHECK-LABEL: @nest(
; CHECK-NOT:   %inner.heart
define ptx_kernel void @nest(i32 %n) convergent {
entry:
  %entry.token = call token @llvm.experimental.convergence.entry()
  br label %outer
outer:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  %heart = call token @llvm.experimental.convergence.loop() [ "convergencectrl"(token %entry.token) ]
  br label %inner
inner:
  %j = phi i32 [ 0, %outer ], [ %j.next, %inner ]
  %inner.heart = call token @llvm.experimental.convergence.loop() [ "convergencectrl"(token %heart) ]
  call void @op() [ "convergencectrl"(token %inner.heart) ]
  %j.next = add i32 %j, 1
  %again = icmp slt i32 %j.next, 3
  br i1 %again, label %inner, label %latch, !llvm.loop !2
latch:
  %i.next = add nsw i32 %i, 1
  %more = icmp slt i32 %i.next, %n
  br i1 %more, label %outer, label %exit, !llvm.loop !0
exit:
  ret void
}

; LLVM's own unroller leaves this.
; CHECK-LABEL: @left_behind(
; CHECK-NOT:   %stray.main
define ptx_kernel void @left_behind(i32 %n) convergent {
entry:
  %entry.token = call token @llvm.experimental.convergence.entry()
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %body ]
  %heart = call token @llvm.experimental.convergence.loop() [ "convergencectrl"(token %entry.token) ]
  br label %body
body:
  %stray = call token @llvm.experimental.convergence.loop() [ "convergencectrl"(token %heart) ]
  call void @op() [ "convergencectrl"(token %stray) ]
  %i.next = add nsw i32 %i, 1
  %more = icmp slt i32 %i.next, %n
  br i1 %more, label %loop, label %exit, !llvm.loop !3
exit:
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.unroll.count", i32 4}
!2 = distinct !{!2, !1}
!3 = distinct !{!3, !1}
