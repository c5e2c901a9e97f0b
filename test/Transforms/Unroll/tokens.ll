; Convergence control tokens, by the rules of LLVM's ConvergentOperations.
;
; RUN: %opt -passes=convergent-unroll -S %s 2> %t \
; RUN:   | FileCheck %s --implicit-check-not='call void @op(' --implicit-check-not='call token @llvm.experimental.convergence.loop'
; RUN: FileCheck %s --check-prefix=WARN --implicit-check-not=warning: < %t
; RUN: %opt -passes='default<O3>' -disable-output %s 2>&1 \
; RUN:   | FileCheck %s --check-prefix=WARN --implicit-check-not=warning:

target triple = "nvptx64-nvidia-cuda"

declare void @op(i32) convergent nounwind

; A loop has one heart, which all the copies use.
; CHECK-LABEL:   @exact(
; CHECK:         %heart = call token @llvm.experimental.convergence.loop()
; CHECK-COUNT-4: call void @op({{.*}}(token %heart)
define ptx_kernel void @exact() convergent {
entry:
  %outer = call token @llvm.experimental.convergence.entry()
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %heart = call token @llvm.experimental.convergence.loop() [ "convergencectrl"(token %outer) ]
  call void @op(i32 %i) [ "convergencectrl"(token %heart) ]
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 1024
  br i1 %more, label %loop, label %exit, !llvm.loop !0

exit:
  ret void
}

; The main loop and the remainder have a heart each.
; CHECK-LABEL:   @uniform(
; CHECK:         %heart.main = call token @llvm.experimental.convergence.loop()
; CHECK-COUNT-4: call void @op({{.*}}(token %heart.main)
; CHECK:         %heart = call token @llvm.experimental.convergence.loop()
; CHECK:         call void @op({{.*}}(token %heart)
define ptx_kernel void @uniform(i32 %n) convergent {
entry:
  %outer = call token @llvm.experimental.convergence.entry()
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %heart = call token @llvm.experimental.convergence.loop() [ "convergencectrl"(token %outer) ]
  call void @op(i32 %i) [ "convergencectrl"(token %heart) ]
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit, !llvm.loop !1

exit:
  ret void
}

; A heart ties the threads of an iteration together, so there is no remainder.
; CHECK-LABEL:   @per_thread(
; CHECK:         %heart = call token @llvm.experimental.convergence.loop()
; CHECK:         call void @op({{.*}}(token %heart)
; CHECK:         br i1
; CHECK:         call void @op({{.*}}(token %heart)
; CHECK:         br i1
define ptx_kernel void @per_thread(ptr %lengths) convergent {
entry:
  %outer = call token @llvm.experimental.convergence.entry()
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %slot = getelementptr i32, ptr %lengths, i32 %tid
  %n = load i32, ptr %slot
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %heart = call token @llvm.experimental.convergence.loop() [ "convergencectrl"(token %outer) ]
  call void @op(i32 %i) [ "convergencectrl"(token %heart) ]
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit, !llvm.loop !2

exit:
  ret void
}

; Any threads may meet at an anchor in the loop, so a remainder is allowed.
; CHECK-LABEL:   @anchored(
; CHECK:         {{^}}loop.main:
; CHECK-NOT:     br i1
; CHECK:         call void @op({{.*}}(token %anchor.main)
; CHECK-NOT:     br i1
; CHECK:         call void @op({{.*}}(token %anchor.main.1)
; CHECK:         {{^}}loop:
; CHECK:         call void @op({{.*}}(token %anchor)
define ptx_kernel void @anchored(ptr %lengths) convergent {
entry:
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %slot = getelementptr i32, ptr %lengths, i32 %tid
  %n = load i32, ptr %slot
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %anchor = call token @llvm.experimental.convergence.anchor()
  call void @op(i32 %i) [ "convergencectrl"(token %anchor) ]
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit, !llvm.loop !3

exit:
  ret void
}

; Threads that leave in one iteration meet after the loop, and no phi can
; merge the tokens of several copies.
; WARN: warning: {{.*}} a convergence token from inside it is used after it {{.*}} of 'used_after']
; CHECK-LABEL:   @used_after(
; CHECK:         %heart = call token @llvm.experimental.convergence.loop()
; CHECK:         call void @op({{.*}}(token %heart)
; CHECK:         {{^}}exit:
; CHECK:         call void @op({{.*}}(token %heart)
define ptx_kernel void @used_after(i32 %n) convergent {
entry:
  %outer = call token @llvm.experimental.convergence.entry()
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %heart = call token @llvm.experimental.convergence.loop() [ "convergencectrl"(token %outer) ]
  call void @op(i32 %i) [ "convergencectrl"(token %heart) ]
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit, !llvm.loop !4

exit:
  call void @op(i32 0) [ "convergencectrl"(token %heart) ]
  ret void
}

!0 = distinct !{!0, !{!"llvm.loop.unroll.count", i32 4}}
!1 = distinct !{!1, !{!"llvm.loop.unroll.count", i32 4}}
!2 = distinct !{!2, !{!"llvm.loop.unroll.count", i32 2}}
!3 = distinct !{!3, !{!"llvm.loop.unroll.count", i32 2}}
!4 = distinct !{!4, !{!"llvm.loop.unroll.count", i32 4}}
