; Where the threads agree, a main loop of straight-line copies runs first, and
; the original loop finishes. Every copy and conditional branch is listed.
;
; RUN: %opt -passes=convergent-unroll -S %s \
; RUN:   | FileCheck %s --implicit-check-not='call void @op(' --implicit-check-not='br i1'
; RUN: %opt -passes='function(convergent-unroll)' -S %s \
; RUN:   | FileCheck %s --implicit-check-not='call void @op(' --implicit-check-not='br i1'

target triple = "nvptx64-nvidia-cuda"

declare void @op(i32) convergent nounwind

; A constant that the count does not divide.
; CHECK-LABEL:   @constant(
; CHECK:         br i1 {{.*}}, label %unroll.main, label %unroll.rest
; CHECK-COUNT-4: call void @op(
; CHECK:         br i1 {{.*}}, label %loop.main, label %unroll.tail
; CHECK:         br i1 {{.*}}, label %unroll.rest
; CHECK:         call void @op(
; CHECK:         br i1 {{.*}}, label %loop, {{.*}} !llvm.loop
define ptx_kernel void @constant() {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @op(i32 %i)
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 4093
  br i1 %more, label %loop, label %exit, !llvm.loop !0

exit:
  ret void
}

; A kernel's argument is the same for the whole block.
; CHECK-LABEL:   @argument(
; CHECK:         br i1 {{.*}}, label %unroll.main, label %unroll.rest
; CHECK-COUNT-3: call void @op(
; CHECK:         br i1 {{.*}}, label %loop.main, label %unroll.tail
; CHECK:         br i1 {{.*}}, label %unroll.rest
; CHECK:         call void @op(
; CHECK:         br i1 {{.*}}, label %loop, {{.*}} !llvm.loop
define ptx_kernel void @argument(i32 %n) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @op(i32 %i)
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit, !llvm.loop !1

exit:
  ret void
}

; The step may be 0 or overflow, so the guard checks it: 536870911 is INT_MAX / 4.
; CHECK-LABEL:   @run_time_step(
; CHECK:         icmp ule i32 1, [[STEP:%[0-9]+]]
; CHECK:         icmp ule i32 [[STEP]], 536870911
; CHECK:         br i1 {{.*}}, label %unroll.main, label %unroll.rest
; CHECK-COUNT-4: call void @op(
; CHECK:         br i1 {{.*}}, label %loop.main, label %unroll.tail
; CHECK:         br i1 {{.*}}, label %unroll.rest
; CHECK:         call void @op(
; CHECK:         br i1 {{.*}}, label %loop, {{.*}} !llvm.loop
define ptx_kernel void @run_time_step(i32 %n, i32 %step) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @op(i32 %i)
  %next = add i32 %i, %step
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit, !llvm.loop !2

exit:
  ret void
}

; Starts differ, so the guard allows for the block's last thread.
; CHECK-LABEL:   @block_stride(
; CHECK:         @llvm.nvvm.read.ptx.sreg.ntid.x()
; CHECK:         br i1 {{.*}}, label %unroll.main, label %unroll.rest
; CHECK-COUNT-4: call void @op(
; CHECK:         br i1 {{.*}}, label %loop.main, label %unroll.tail
; CHECK:         br i1 {{.*}}, label %unroll.rest
; CHECK:         call void @op(
; CHECK:         br i1 {{.*}}, label %loop, {{.*}} !llvm.loop
define ptx_kernel void @block_stride(i32 %n) {
entry:
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  br label %loop

loop:
  %i = phi i32 [ %tid, %entry ], [ %next, %loop ]
  call void @op(i32 %i)
  %next = add i32 %i, 256
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit, !llvm.loop !3

exit:
  ret void
}

; Threads with bounds of their own would part at a remainder, so get none.
; CHECK-LABEL:   @per_thread(
; CHECK:         call void @op(
; CHECK:         br i1
; CHECK:         call void @op(
; CHECK:         br i1 {{.*}} !llvm.loop
define ptx_kernel void @per_thread(ptr %lengths) {
entry:
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %slot = getelementptr i32, ptr %lengths, i32 %tid
  %n = load i32, ptr %slot
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @op(i32 %i)
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit, !llvm.loop !4

exit:
  ret void
}

; A value used after the loop comes from whichever loop ran last.
; CHECK-LABEL:   @live_out(
; CHECK:         br i1 {{.*}}, label %unroll.main
; CHECK-COUNT-2: call void @op(
; CHECK:         br i1
; CHECK:         {{^}}unroll.tail:
; CHECK:         br i1
; CHECK:         %i.rest = phi i32 [ 0, %entry ], [ %next.main{{.*}}, %unroll.tail ]
; CHECK:         call void @op(
; CHECK:         br i1 {{.*}}, label %loop, {{.*}} !llvm.loop
; CHECK:         {{^}}exit:
; CHECK:         [[LAST:%.*]] = phi i32 {{.*}}%exit.loopexit
; CHECK:         store i32 [[LAST]], ptr %out
define ptx_kernel void @live_out(i32 %n, ptr %out) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @op(i32 %i)
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit, !llvm.loop !5

exit:
  store i32 %next, ptr %out
  ret void
}

!0 = distinct !{!0, !{!"llvm.loop.unroll.count", i32 4}}
!1 = distinct !{!1, !{!"llvm.loop.unroll.count", i32 3}}
!2 = distinct !{!2, !{!"llvm.loop.unroll.count", i32 4}}
!3 = distinct !{!3, !{!"llvm.loop.unroll.count", i32 4}}
!4 = distinct !{!4, !{!"llvm.loop.unroll.count", i32 2}}
!5 = distinct !{!5, !{!"llvm.loop.unroll.count", i32 2}}
