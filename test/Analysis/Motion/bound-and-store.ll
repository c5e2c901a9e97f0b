; A bound must miss the stores of every iteration. Alias analysis speaks of one
; iteration only, so it is not asked, and only another object will do.

; RUN: %opt -passes=convergent-unroll -pass-remarks=convergent-unroll \
; RUN:   -disable-output %s 2>&1 | FileCheck %s

target triple = "nvptx64-nvidia-cuda"

; CHECK: remark: {{.*}}exits kept: its trip count cannot
define ptx_kernel void @same_object(ptr %end) {
entry:
  %out = getelementptr inbounds i32, ptr %end, i64 1
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store i32 %i, ptr %out
  %next = add nsw i32 %i, 1
  %bound = load i32, ptr %end
  %more = icmp slt i32 %next, %bound
  br i1 %more, label %loop, label %exit, !llvm.loop !0
exit:
  ret void
}

; CHECK-NEXT: remark: {{.*}}with a remainder
define ptx_kernel void @other_object(ptr %end, ptr noalias %out) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store i32 %i, ptr %out
  %next = add nsw i32 %i, 1
  %bound = load i32, ptr %end
  %more = icmp slt i32 %next, %bound
  br i1 %more, label %loop, label %exit, !llvm.loop !1
exit:
  ret void
}

!0 = distinct !{!0, !2}
!1 = distinct !{!1, !2}
!2 = !{!"llvm.loop.unroll.count", i32 4}
