; What the checker cannot run is an error with a cause, never a verdict.

; DEFINE: %{check} = not unroll-check %s %s
; RUN: sh -c 'unroll-check %s %s --kernel=opaque; echo "exit $?"' > %t
; RUN: %{check} --kernel=missing >> %t
; RUN: %{check} --kernel=k --arg=1 >> %t
; RUN: %{check} --kernel=k --arg=5 --arg=1 >> %t
; RUN: %{check} --kernel=k --arg=@1 --arg=1 >> %t
; RUN: %{check} --kernel=k --arg=i32[1] --arg=256 >> %t
; RUN: %{check} --kernel=k --arg=i32[9999999] --arg=1 >> %t
; RUN: %{check} --kernel=opaque --block=64,64 >> %t
; RUN: %{check} --launches=%s --arg=1 2>> %t
; RUN: %{check} --launches=%s 2>> %t
; RUN: not unroll-check %s %t.missing --kernel=k 2>> %t
; RUN: FileCheck %s < %t

; CHECK: error: unsupported operation, in thread 0 of block 0 at 'call void @unknown()'
; CHECK: exit 2
; CHECK: error: no such kernel in
; CHECK: error: the kernel takes 2 arguments, not 1
; CHECK: error: '5' is not TYPE[COUNT], {{.*}} (argument 0)
; CHECK: error: '@1' does not name an earlier buffer
; CHECK: error: '256' is not a number of the right type (argument 1)
; CHECK: error: argument 0 is larger than
; CHECK: error: '64,64' is not X[,Y[,Z]] with a product of 1 to 1024
; CHECK: error: --launches replaces --kernel, --arg and --lockstep
; CHECK: error: '{{.*}}bad-input.ll': {{.*}}Invalid JSON
; CHECK: error: '{{.*}}.missing': Could not open input file

declare void @unknown()

define void @opaque() {
  call void @unknown()
  ret void
}

define void @k(ptr %a, i8 %n) {
  ret void
}
