; The back end merges loads in asm that claim to touch no memory, if they are in
; one block and have the same operands.

; RUN: sed 's/^attributes #0 = .*/attributes #0 = { memory(none) }/' %s > %t.ll
; RUN: not unroll-check %s %t.ll --block=1 --arg=i32[2]=7 | FileCheck %s

target triple = "nvptx64-nvidia-cuda"

; CHECK: one_block{{.*}}: different: results change: byte 0 of argument 0 was 9 and is 8
define void @one_block(ptr %p) {
  %first = call i32 asm "ld.global.cg.u32 $0, [$1];", "=r,l"(ptr %p) #0
  %once = add i32 %first, 1
  store i32 %once, ptr %p
  %second = call i32 asm "ld.global.cg.u32 $0, [$1];", "=r,l"(ptr %p) #0
  %twice = add i32 %second, 1
  store i32 %twice, ptr %p
  ret void
}

; CHECK: two_blocks{{.*}}: same
define void @two_blocks(ptr %p) {
  %first = call i32 asm "ld.global.cg.u32 $0, [$1];", "=r,l"(ptr %p) #0
  %once = add i32 %first, 1
  store i32 %once, ptr %p
  br label %next
next:
  %second = call i32 asm "ld.global.cg.u32 $0, [$1];", "=r,l"(ptr %p) #0
  %twice = add i32 %second, 1
  store i32 %twice, ptr %p
  ret void
}

attributes #0 = { memory(read) }
