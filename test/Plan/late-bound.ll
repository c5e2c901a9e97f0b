; Unrolling an inner loop can show that the outer one, which was planned with its
; exits kept, runs once. Nothing that was added to unroll it may be left behind.
;
; RUN: %opt -passes=convergent-unroll -S %s | FileCheck %s --implicit-check-not=asm

target triple = "nvptx64-nvidia-cuda"

declare void @op(i64) convergent

; CHECK-LABEL: @once(
; CHECK:       call void @op(i64 %start)
; CHECK-NOT:   call void @op(
; CHECK:       ret void
define void @once(i64 %start, i32 %bits) {
entry:
  br label %outer
outer:
  %i = phi i64 [ %start, %entry ], [ %i.next, %latch ]
  br label %inner
inner:
  %j = phi i32 [ 0, %outer ], [ %j.next, %inner ]
  %left = phi i32 [ %bits, %outer ], [ %kept, %inner ]
  %kept = and i32 %left, %j
  %j.next = add i32 %j, 1
  %more = icmp ult i32 %j.next, 2
  br i1 %more, label %inner, label %latch, !llvm.loop !0
latch:
  call void @op(i64 %i)
  %i.next = add i64 %i, 1
  %again = icmp ne i32 %kept, 0
  br i1 %again, label %outer, label %exit, !llvm.loop !1
exit:
  ret void
}

!0 = distinct !{!0, !2}
!1 = distinct !{!1, !2}
!2 = !{!"llvm.loop.unroll.count", i32 4}
