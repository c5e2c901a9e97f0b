; IR without locations gets the lines of its own text.
; RUN: unroll-report --format=json %s > %t.json
; RUN: %fields kernels arch line < %t.json | FileCheck %s --check-prefix=KERNEL
; RUN: %fields loops line requested applied stock_applied < %t.json | FileCheck %s --check-prefix=LOOP
; RUN: %fields accesses line kind transactions < %t.json | FileCheck %s --check-prefix=ACCESS

; RUN: llvm-as %s -o %t.bc
; RUN: unroll-report --verbose %t.bc | FileCheck %s --check-prefix=BITCODE
; BITCODE: unroll 4: 4 copies and a remainder
; BITCODE: note: lines are those that llvm-dis prints

; IR with locations keeps them.
; RUN: %cuda -O3 -g -Xclang -disable-llvm-passes -S -emit-llvm %S/../Inputs/kernel.cu -o %t.ll
; RUN: unroll-report --verbose %t.ll | FileCheck %s --check-prefix=SOURCE
; SOURCE: kernel.cu:6:3: remark: unroll 4: 4 copies and a remainder
; SOURCE-NEXT: 6 |   for (int i = 0;

target triple = "amdgcn-amd-amdhsa"

; KERNEL: k: ["gfx1100", [[#@LINE+1]]]
define amdgpu_kernel void @k(ptr addrspace(1) %a, i32 %n) convergent "target-cpu"="gfx1100" {
entry:
  %tid = call i32 @llvm.amdgcn.workitem.id.x()
  %p = getelementptr i32, ptr addrspace(1) %a, i32 %tid
  br label %loop

loop:
  ; LOOP: k: {{\[}}[[#@LINE+1]], 4, 4, 1]
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  ; ACCESS: k: {{\[}}[[#@LINE+1]], "store", {{[1-9]}}]
  store volatile i32 %i, ptr addrspace(1) %p
  tail call void @llvm.amdgcn.s.barrier()
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit, !llvm.loop !0

exit:
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.unroll.count", i32 4}
