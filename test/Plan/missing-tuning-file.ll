; Every way to run the passes reports a tuning file that cannot be read.

; DEFINE: %{run} = not %opt -disable-output -convergent-unroll-tuning=%t.missing %s
; RUN: %{run} -passes='function(convergent-unroll)' 2>&1 | FileCheck %s
; RUN: %{run} -passes=convergent-unroll-late 2>&1 | FileCheck %s
; RUN: %{run} -passes=convergent-unroll-cap-registers 2>&1 | FileCheck %s
; RUN: %{run} -passes='lto<O2>' 2>&1 | FileCheck %s
; CHECK: error: cannot use the tuning file '{{.*}}.missing'

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @empty() {
  ret void
}
