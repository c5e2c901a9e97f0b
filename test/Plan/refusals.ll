; A loop that cannot be unrolled stays as it is and gets exactly one warning.
;
; RUN: %opt -passes=convergent-unroll -S %s 2> %t \
; RUN:   | FileCheck %s --implicit-check-not='call void @op(' --implicit-check-not=llvm.loop.unroll
; RUN: FileCheck %s --check-prefix=WARN < %t
; RUN: count 8 < %t
; RUN: %opt -passes='default<O3>' -S %s 2> %t \
; RUN:   | FileCheck %s --implicit-check-not='call void @op(' --implicit-check-not=llvm.loop.unroll
; RUN: FileCheck %s --check-prefix=WARN < %t
; RUN: count 8 < %t

target triple = "nvptx64-nvidia-cuda"

declare void @op(i32) convergent nounwind
declare void @unique() noduplicate nounwind
declare i1 @more() nounwind
declare ptr @where(ptr, ptr) nounwind

; A cycle with two entries is no loop to LLVM.
; WARN-DAG: warning: {{.*}}its control flow is irreducible{{.*}} of 'irreducible']
; CHECK-LABEL:   @irreducible(
; CHECK-COUNT-2: call void @op(
define ptx_kernel void @irreducible(i1 %skip) {
entry:
  br i1 %skip, label %second, label %first

first:
  call void @op(i32 1)
  br label %second

second:
  call void @op(i32 2)
  %more = call i1 @more()
  br i1 %more, label %first, label %exit, !llvm.loop !0

exit:
  ret void
}

; The loop is sound, but holds such a cycle.
; WARN-DAG: warning: {{.*}}its control flow is irreducible{{.*}} of 'irreducible_inside']
; CHECK-LABEL:   @irreducible_inside(
; CHECK-COUNT-2: call void @op(
define ptx_kernel void @irreducible_inside() {
entry:
  br label %loop

loop:
  %skip = call i1 @more()
  br i1 %skip, label %second, label %first

first:
  call void @op(i32 1)
  br label %second

second:
  call void @op(i32 2)
  %again = call i1 @more()
  br i1 %again, label %first, label %latch

latch:
  %more = call i1 @more()
  br i1 %more, label %loop, label %exit, !llvm.loop !1

exit:
  ret void
}

; The callee forbids copies.
; WARN-DAG: warning: {{.*}}it calls a noduplicate function{{.*}} of 'noduplicate']
; CHECK-LABEL:   @noduplicate(
; CHECK:         call void @op(
define ptx_kernel void @noduplicate(i32 %n) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @op(i32 %i)
  call void @unique()
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit, !llvm.loop !2

exit:
  ret void
}

; A block's address cannot name its copies.
; WARN-DAG: warning: {{.*}}it has an indirect branch{{.*}} of 'indirect']
; CHECK-LABEL:   @indirect(
; CHECK:         call void @op(
define ptx_kernel void @indirect() {
entry:
  br label %loop

loop:
  %to = call ptr @where(ptr blockaddress(@indirect, %work), ptr blockaddress(@indirect, %latch))
  indirectbr ptr %to, [label %work, label %latch]

work:
  call void @op(i32 0)
  br label %latch

latch:
  %more = call i1 @more()
  br i1 %more, label %loop, label %exit, !llvm.loop !3

exit:
  ret void
}

; LLVM's own unroller would read past the end of this node.
; WARN-DAG: warning: {{.*}}is not one positive integer (correct the metadata) {{.*}} of 'missing']
; CHECK-LABEL:   @missing(
; CHECK:         call void @op(
define ptx_kernel void @missing(i32 %n) {
entry:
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

; The count is null.
; WARN-DAG: warning: {{.*}}is not one positive integer (correct the metadata) {{.*}} of 'null']
; CHECK-LABEL:   @null(
; CHECK:         call void @op(
define ptx_kernel void @null(i32 %n) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @op(i32 %i)
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit, !llvm.loop !5

exit:
  ret void
}

; The count is text.
; WARN-DAG: warning: {{.*}}is not one positive integer (correct the metadata) {{.*}} of 'string']
; CHECK-LABEL:   @string(
; CHECK:         call void @op(
define ptx_kernel void @string(i32 %n) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @op(i32 %i)
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit, !llvm.loop !6

exit:
  ret void
}

; Read as unsigned, this count would be four billion.
; WARN-DAG: warning: {{.*}}is not one positive integer (correct the metadata) {{.*}} of 'negative']
; CHECK-LABEL:   @negative(
; CHECK:         call void @op(
define ptx_kernel void @negative(i32 %n) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @op(i32 %i)
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit, !llvm.loop !7

exit:
  ret void
}

!0 = distinct !{!0, !{!"llvm.loop.unroll.count", i32 4}}
!1 = distinct !{!1, !{!"llvm.loop.unroll.count", i32 4}}
!2 = distinct !{!2, !{!"llvm.loop.unroll.count", i32 4}}
!3 = distinct !{!3, !{!"llvm.loop.unroll.count", i32 4}}
!4 = distinct !{!4, !{!"llvm.loop.unroll.count"}}
!5 = distinct !{!5, !{!"llvm.loop.unroll.count", null}}
!6 = distinct !{!6, !{!"llvm.loop.unroll.count", !"4"}}
!7 = distinct !{!7, !{!"llvm.loop.unroll.count", i32 -4}}
