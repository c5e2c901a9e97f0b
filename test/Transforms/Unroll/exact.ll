; A count that divides the trip count gives that many copies and one exit test.
; Every copy and every conditional branch of the output is listed.
;
; RUN: %opt -passes=convergent-unroll -S %s \
; RUN:   | FileCheck %s --implicit-check-not='call void @op(' --implicit-check-not='br i1'

target triple = "nvptx64-nvidia-cuda"

declare void @op(i32) convergent nounwind

; A constant trip count.
; CHECK-LABEL:   @constant(
; CHECK-COUNT-4: call void @op(
; CHECK:         br i1 {{.*}}, label %loop, {{.*}} !llvm.loop
define ptx_kernel void @constant() {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @op(i32 %i)
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 1024
  br i1 %more, label %loop, label %exit, !llvm.loop !0

exit:
  ret void
}

; Threads may differ, since each leaves after a whole group.
; CHECK-LABEL:   @per_thread(
; CHECK:         br i1 %any
; CHECK-COUNT-4: call void @op(
; CHECK:         br i1 {{.*}}, label %loop, {{.*}} !llvm.loop
define ptx_kernel void @per_thread(ptr %lengths) {
entry:
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %slot = getelementptr i32, ptr %lengths, i32 %tid
  %n = load i32, ptr %slot
  %end = shl i32 %n, 2
  %any = icmp sgt i32 %end, 0
  br i1 %any, label %loop, label %exit

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @op(i32 %i)
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %end
  br i1 %more, label %loop, label %exit, !llvm.loop !1

exit:
  ret void
}

; An odd factor counts where the product cannot wrap.
; CHECK-LABEL:   @odd_factor(
; CHECK:         br i1 %any
; CHECK-COUNT-3: call void @op(
; CHECK:         br i1 {{.*}}, label %loop, {{.*}} !llvm.loop
define ptx_kernel void @odd_factor(i32 %n) {
entry:
  %end = mul nsw i32 %n, 6
  %any = icmp sgt i32 %end, 0
  br i1 %any, label %loop, label %exit

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @op(i32 %i)
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %end
  br i1 %more, label %loop, label %exit, !llvm.loop !2

exit:
  ret void
}

; This product is 2 for some %n, so it needs a remainder.
; CHECK-LABEL:   @wrapping_factor(
; CHECK:         br i1 %any
; CHECK:         br i1 {{.*}}, label %unroll.main
; CHECK-COUNT-3: call void @op(
; CHECK:         br i1 {{.*}}, label %loop.main
; CHECK:         br i1 {{.*}}, label %unroll.rest
; CHECK:         call void @op(
; CHECK:         br i1 {{.*}}, label %loop, {{.*}} !llvm.loop
define ptx_kernel void @wrapping_factor(i32 %n) {
entry:
  %end = mul i32 %n, 6
  %any = icmp sgt i32 %end, 0
  br i1 %any, label %loop, label %exit

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @op(i32 %i)
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %end
  br i1 %more, label %loop, label %exit, !llvm.loop !3

exit:
  ret void
}

; Four strides of 16 fit the assumed multiple of 64.
; CHECK-LABEL:   @assumed_stride(
; CHECK:         br i1 %any
; CHECK-COUNT-4: call void @op(
; CHECK:         br i1 {{.*}}, label %loop, {{.*}} !llvm.loop
define ptx_kernel void @assumed_stride(i32 %k) {
entry:
  %rest = srem i32 %k, 64
  %whole = icmp eq i32 %rest, 0
  call void @llvm.assume(i1 %whole)
  %any = icmp sgt i32 %k, 0
  br i1 %any, label %loop, label %exit

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @op(i32 %i)
  %next = add i32 %i, 16
  %more = icmp slt i32 %next, %k
  br i1 %more, label %loop, label %exit, !llvm.loop !4

exit:
  ret void
}

; Counting down from a multiple.
; CHECK-LABEL:   @down(
; CHECK:         br i1 %any
; CHECK-COUNT-4: call void @op(
; CHECK:         br i1 {{.*}}, label %loop, {{.*}} !llvm.loop
define ptx_kernel void @down(i32 %n) {
entry:
  %start = and i32 %n, -4
  %any = icmp sgt i32 %start, 0
  br i1 %any, label %loop, label %exit

loop:
  %i = phi i32 [ %start, %entry ], [ %next, %loop ]
  call void @op(i32 %i)
  %next = add i32 %i, -1
  %more = icmp sgt i32 %next, 0
  br i1 %more, label %loop, label %exit, !llvm.loop !5

exit:
  ret void
}

; A loop that tests first keeps the test of its first copy.
; CHECK-LABEL:   @tests_first(
; CHECK:         br i1 %more
; CHECK-COUNT-4: call void @op(
; CHECK:         br label %loop, !llvm.loop
define ptx_kernel void @tests_first(i32 %n) {
entry:
  %end = shl i32 %n, 2
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i32 %i, %end
  br i1 %more, label %body, label %exit

body:
  call void @op(i32 %i)
  %next = add i32 %i, 1
  br label %loop, !llvm.loop !6

exit:
  ret void
}

!0 = distinct !{!0, !{!"llvm.loop.unroll.count", i32 4}}
!1 = distinct !{!1, !{!"llvm.loop.unroll.count", i32 4}}
!2 = distinct !{!2, !{!"llvm.loop.unroll.count", i32 3}}
!3 = distinct !{!3, !{!"llvm.loop.unroll.count", i32 3}}
!4 = distinct !{!4, !{!"llvm.loop.unroll.count", i32 4}}
!5 = distinct !{!5, !{!"llvm.loop.unroll.count", i32 4}}
!6 = distinct !{!6, !{!"llvm.loop.unroll.count", i32 4}}
