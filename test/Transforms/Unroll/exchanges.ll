; Copies must not let GVN merge loads across a barrier, as `noalias` would.

; RUN: %opt -passes='convergent-unroll,cgscc(inline),function(gvn)' -S %s | FileCheck %s

target triple = "nvptx64-nvidia-cuda"

; Only the arguments that are both read and written lose the attribute.
; CHECK-LABEL: define ptx_kernel void @exchange(
; CHECK-SAME: ptr %p, ptr noalias %in, ptr noalias %out, ptr %sum,
; CHECK-COUNT-2: load i32, ptr %theirs
define ptx_kernel void @exchange(ptr noalias %p, ptr noalias %in, ptr noalias %out, ptr noalias %sum, i32 %n) {
entry:
  %theirs = getelementptr i32, ptr %p, i64 1
  %trips = shl i32 %n, 1
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %x = load i32, ptr %in
  store i32 %x, ptr %p
  call void @llvm.nvvm.bar.warp.sync(i32 -1)
  %y = load i32, ptr %theirs
  store i32 %y, ptr %out
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, %trips
  br i1 %more, label %loop, label %done, !llvm.loop !0
done:
  %old = load i32, ptr %sum
  %new = add i32 %old, %y
  store i32 %new, ptr %sum
  ret void
}

; A shuffle publishes nothing.
; CHECK-LABEL: define ptx_kernel void @no_barrier(
; CHECK-SAME: ptr noalias %p
define ptx_kernel void @no_barrier(ptr noalias %p, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %x = load i32, ptr %p
  %y = call i32 @llvm.nvvm.shfl.sync.idx.i32(i32 -1, i32 %x, i32 0, i32 31)
  store i32 %y, ptr %p
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done, !llvm.loop !0
done:
  ret void
}

; An inlined function's promise is on the barrier.
; CHECK-LABEL: define ptx_kernel void @scopes(
; CHECK-COUNT-2: load i32, ptr %p
define ptx_kernel void @scopes(ptr %p, ptr %out, i32 %n) {
entry:
  %trips = shl i32 %n, 1
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @llvm.nvvm.bar.warp.sync(i32 -1), !noalias !2
  %x = load i32, ptr %p, !alias.scope !2
  store i32 %x, ptr %out, !noalias !2
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, %trips
  br i1 %more, label %loop, label %done, !llvm.loop !0
done:
  ret void
}

; The copies may come from complete unrolling, be inlined afterwards, and read
; what was written outside the loop.
; CHECK-LABEL: define ptx_kernel void @caller(
; CHECK-SAME: ptr %p, ptr noalias %out
; CHECK-COUNT-2: load i32, ptr %theirs
define ptx_kernel void @caller(ptr noalias %p, ptr noalias %out) {
  call void @callee(ptr %p, ptr %out)
  ret void
}

define internal void @callee(ptr noalias %p, ptr writeonly %out) convergent {
entry:
  %theirs = getelementptr i32, ptr %p, i64 1
  store i32 1, ptr %p
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @llvm.nvvm.bar.warp.sync(i32 -1)
  %x = load i32, ptr %theirs
  store i32 %x, ptr %out
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, 2
  br i1 %more, label %loop, label %done, !llvm.loop !0
done:
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.unroll.count", i32 2}
!2 = !{!3}
!3 = distinct !{!3, !4}
!4 = distinct !{!4}
