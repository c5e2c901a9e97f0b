; Without a trip count, each copy keeps the exit tests that can fail in it.
; Every copy and every conditional branch of the output is listed.
;
; RUN: %opt -passes=convergent-unroll -S %s \
; RUN:   | FileCheck %s --implicit-check-not='call void @op(' --implicit-check-not='br i1'

target triple = "nvptx64-nvidia-cuda"

declare void @op(i32) convergent nounwind
declare i1 @found(i32) nounwind

; No counter decides when this ends.
; CHECK-LABEL:   @no_count(
; CHECK:         call void @op(
; CHECK:         br i1 %more
; CHECK:         call void @op(
; CHECK:         br i1 %more
; CHECK:         call void @op(
; CHECK:         br i1 {{.*}} !llvm.loop
define ptx_kernel void @no_count(ptr %flag) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @op(i32 %i)
  %seen = load volatile i32, ptr %flag
  %next = add i32 %i, 1
  %more = icmp ne i32 %seen, 0
  br i1 %more, label %loop, label %exit, !llvm.loop !0

exit:
  ret void
}

; Either exit can be taken in either copy.
; CHECK-LABEL:   @break(
; CHECK:         br i1 %found
; CHECK:         call void @op(
; CHECK:         br i1 %more
; CHECK:         br i1 %found
; CHECK:         call void @op(
; CHECK:         br i1 {{.*}} !llvm.loop
define ptx_kernel void @break(i32 %n) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %found = call i1 @found(i32 %i)
  br i1 %found, label %exit, label %latch

latch:
  call void @op(i32 %i)
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit, !llvm.loop !1

exit:
  ret void
}

; The counter reaches a multiple of 3 only in the last copy.
; CHECK-LABEL:   @redundant(
; CHECK:         br i1 %any
; CHECK:         br i1 %found
; CHECK:         call void @op(
; CHECK:         br i1 %found
; CHECK:         call void @op(
; CHECK:         br i1 %found
; CHECK:         call void @op(
; CHECK:         br i1 {{.*}} !llvm.loop
define ptx_kernel void @redundant(i32 %n) {
entry:
  %end = mul nsw i32 %n, 3
  %any = icmp sgt i32 %end, 0
  br i1 %any, label %loop, label %exit

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %found = call i1 @found(i32 %i)
  br i1 %found, label %exit, label %latch

latch:
  call void @op(i32 %i)
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %end
  br i1 %more, label %loop, label %exit, !llvm.loop !2

exit:
  ret void
}

; The 1001st iteration is run by the second copy of three.
; CHECK-LABEL:   @middle_copy(
; CHECK:         br i1 %found
; CHECK:         call void @op(
; CHECK:         br i1 %found
; CHECK:         call void @op(
; CHECK:         br i1 %more
; CHECK:         br i1 %found
; CHECK:         call void @op(
; CHECK:         br label %loop, !llvm.loop
define ptx_kernel void @middle_copy() {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %found = call i1 @found(i32 %i)
  br i1 %found, label %exit, label %latch

latch:
  call void @op(i32 %i)
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 1001
  br i1 %more, label %loop, label %exit, !llvm.loop !3

exit:
  ret void
}

; A loop that never ends has no tests to keep.
; CHECK-LABEL:   @endless(
; CHECK-COUNT-2: call void @op(
; CHECK:         br label %loop, !llvm.loop
define ptx_kernel void @endless() {
entry:
  br label %loop

loop:
  call void @op(i32 0)
  br label %loop, !llvm.loop !4
}

; A switch can be both the exit and the back edge.
; CHECK-LABEL:   @switch(
; CHECK:         call void @op(
; CHECK:         switch i32
; CHECK:         call void @op(
; CHECK:         switch i32
; CHECK:         br label %loop, !llvm.loop
define ptx_kernel void @switch(ptr %state) {
entry:
  br label %loop

loop:
  call void @op(i32 0)
  %seen = load volatile i32, ptr %state
  switch i32 %seen, label %exit [
    i32 1, label %loop
    i32 5, label %loop
  ], !llvm.loop !5

exit:
  ret void
}

!0 = distinct !{!0, !{!"llvm.loop.unroll.count", i32 3}}
!1 = distinct !{!1, !{!"llvm.loop.unroll.count", i32 2}}
!2 = distinct !{!2, !{!"llvm.loop.unroll.count", i32 3}}
!3 = distinct !{!3, !{!"llvm.loop.unroll.count", i32 3}}
!4 = distinct !{!4, !{!"llvm.loop.unroll.count", i32 2}}
!5 = distinct !{!5, !{!"llvm.loop.unroll.count", i32 2}}
