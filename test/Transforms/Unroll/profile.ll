; Branch weights still say how often the body runs.
;
; RUN: %opt -passes=convergent-unroll -S %s | FileCheck %s

target triple = "nvptx64-nvidia-cuda"

declare void @op(i32) convergent nounwind

; 1024 trips become 256.
; CHECK-LABEL:   @exact(
; CHECK-COUNT-4: call void @op(
; CHECK:         br i1 {{.*}}, label %loop, {{.*}} !prof ![[EXACT:[0-9]+]]
define ptx_kernel void @exact() {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @op(i32 %i)
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 1024
  br i1 %more, label %loop, label %exit, !llvm.loop !0, !prof !4

exit:
  ret void
}

; The main loop takes the 1024 trips, and leaves two on average to the remainder.
; CHECK-LABEL:   @remainder(
; CHECK:         label %unroll.main, label %unroll.rest, !prof ![[ENTER:[0-9]+]]
; CHECK:         label %loop.main, label %unroll.tail, !prof ![[EXACT]]
; CHECK:         label %unroll.rest, label %exit, !prof ![[FINISH:[0-9]+]]
; CHECK:         label %loop, {{.*}} !prof ![[REST:[0-9]+]]
define ptx_kernel void @remainder(i32 %n) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @op(i32 %i)
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit, !llvm.loop !1, !prof !4

exit:
  ret void
}

; A loop that usually runs twice seldom enters its main loop.
; CHECK-LABEL:   @short(
; CHECK:         label %unroll.main, label %unroll.rest, !prof ![[SELDOM:[0-9]+]]
; CHECK:         label %loop, {{.*}} !prof ![[TWICE:[0-9]+]]
define ptx_kernel void @short(i32 %n) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @op(i32 %i)
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit, !llvm.loop !2, !prof !5

exit:
  ret void
}

; Each kept exit is as likely as the original.
; CHECK-LABEL:   @exits_kept(
; CHECK-COUNT-4: br i1 {{.*}} !prof ![[ENTER]]
define ptx_kernel void @exits_kept(ptr %flag) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @op(i32 %i)
  %seen = load volatile i32, ptr %flag
  %next = add i32 %i, 1
  %more = icmp ne i32 %seen, 0
  br i1 %more, label %loop, label %exit, !llvm.loop !3, !prof !4

exit:
  ret void
}

; CHECK-DAG: ![[EXACT]] = !{!"branch_weights", i32 255, i32 1}
; CHECK-DAG: ![[ENTER]] = !{!"branch_weights", i32 1023, i32 1}
; CHECK-DAG: ![[FINISH]] = !{!"branch_weights", i32 3, i32 1}
; CHECK-DAG: ![[REST]] = !{!"branch_weights", i32 2, i32 2}
; CHECK-DAG: ![[SELDOM]] = !{!"branch_weights", i32 1, i32 4}
; CHECK-DAG: ![[TWICE]] = !{!"branch_weights", i32 1, i32 1}

!0 = distinct !{!0, !{!"llvm.loop.unroll.count", i32 4}}
!1 = distinct !{!1, !{!"llvm.loop.unroll.count", i32 4}}
!2 = distinct !{!2, !{!"llvm.loop.unroll.count", i32 4}}
!3 = distinct !{!3, !{!"llvm.loop.unroll.count", i32 4}}
!4 = !{!"branch_weights", i32 1023, i32 1}
!5 = !{!"branch_weights", i32 1, i32 1}
