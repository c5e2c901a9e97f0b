; A buffer can start past an aligned address, and can hold an address.

; RUN: unroll-check %s %s --kernel=read --block=1 --print-memory \
; RUN:   --arg='i32[2]+8=5,6' --arg='i64[1]=@0+4' | FileCheck %s --check-prefix=READ
; READ: same
; READ-NEXT: argument 0: poison poison 6 6

; RUN: not unroll-check %s %s --kernel=read --block=1 \
; RUN:   --arg='i32[2]+4' --arg='i64[1]=@0' | FileCheck %s --check-prefix=MISALIGNED
; MISALIGNED: undefined: misaligned access

; RUN: not unroll-check %s %s --kernel=read --block=1 \
; RUN:   --arg='i32[2]+8' --arg='i64[1]=@0+8' | FileCheck %s --check-prefix=BEYOND
; BEYOND: undefined: access out of bounds

; RUN: not unroll-check %s %s --kernel=read --block=1 \
; RUN:   --arg='i32[2]' --arg='i64[1]=@1' | FileCheck %s --check-prefix=LATER
; LATER: error: '@1' does not name an earlier buffer

define void @read(ptr %words, ptr %record) {
  %address = load ptr, ptr %record
  %word = load i32, ptr %address
  store i32 %word, ptr %words, align 8
  ret void
}
