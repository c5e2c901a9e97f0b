; Planning tries out hoists and reads of the block's size, and leaves no trace.
;
; RUN: opt -passes=loop-simplify,lcssa -S %s -o %t.canonical
; RUN: %opt -passes='print<convergent-unroll-plans>' -S %s -o %t.planned 2> %t.plans
; RUN: diff %t.canonical %t.planned
; RUN: FileCheck %s --check-prefix=PLAN < %t.plans
;
; Options of the pass manager know the passes by their names.
; RUN: %opt -passes=convergent-unroll -print-after=convergent-unroll-late -disable-output %s 2>&1 | grep 'IR Dump After'
;
; The rewrite carries out the plan's hoists, and no others.
; RUN: %opt -passes=convergent-unroll -S %s | FileCheck %s

target triple = "nvptx64-nvidia-cuda"

declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
declare void @llvm.nvvm.barrier0()

; PLAN-LABEL: Plan for 'loaded_bound':
; PLAN-NEXT:  out of %loop goes: %n = load
; PLAN-NEXT:  %loop: unrolled by 4 with a remainder: the main loop runs only while every thread
;
; CHECK-LABEL: @loaded_bound(
; CHECK:       %n = load
; CHECK:       ntid.x
; CHECK:       loop.main:
define ptx_kernel void @loaded_bound(ptr noalias readonly %end) {
entry:
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  br label %loop
loop:
  %i = phi i32 [ %tid, %entry ], [ %next, %loop ]
  call void @llvm.nvvm.barrier0()
  %next = add nsw i32 %i, 64
  %n = load i32, ptr %end
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done, !llvm.loop !0
done:
  ret void
}

; The first loop is refused, so its bound stays in it. The second loop's guard
; is planned without that hoist.
;
; PLAN-LABEL: Plan for 'one_nest_stays':
; PLAN-NEXT:  %first: loop not unrolled by 1000000:
; PLAN-NEXT:  %second: unrolled by 4
;
; CHECK-LABEL: @one_nest_stays(
; CHECK-NOT:   load
; CHECK:       first:
; CHECK:       %n = load
; CHECK:       br i1 %more, label %first
; CHECK-COUNT-4: call void @llvm.nvvm.barrier
define ptx_kernel void @one_nest_stays(ptr noalias readonly %end) {
entry:
  br label %first
first:
  %i = phi i32 [ 0, %entry ], [ %next, %first ]
  call void @llvm.nvvm.barrier0()
  %next = add nsw i32 %i, 1
  %n = load i32, ptr %end
  %more = icmp slt i32 %next, %n
  br i1 %more, label %first, label %between, !llvm.loop !2
between:
  %last = phi i32 [ %n, %first ]
  br label %second
second:
  %j = phi i32 [ 0, %between ], [ %j.next, %second ]
  call void @llvm.nvvm.barrier0()
  %j.next = add nsw i32 %j, 1
  %again = icmp slt i32 %j.next, %last
  br i1 %again, label %second, label %done, !llvm.loop !4
done:
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.unroll.count", i32 4}
!2 = distinct !{!2, !3}
!3 = !{!"llvm.loop.unroll.count", i32 1000000}
!4 = distinct !{!4, !1}
