; A callee may need more registers than a cap leaves, so even a tuning file gives
; its kernel none.
;
; REQUIRES: register-caps
; RUN: echo '{"format": 1, "loops": [], "kernels": [' > %t.json
; RUN: echo '{"name": "leaf", "arch": "sm_80", "file": "a.cu", "max_registers": 32},' >> %t.json
; RUN: echo '{"name": "caller", "arch": "sm_80", "file": "a.cu", "max_registers": 40}]}' >> %t.json
; RUN: %opt -passes='convergent-unroll-keys,function(convergent-unroll-cap-registers)' \
; RUN:   -convergent-unroll-tuning=%t.json -S %s \
; RUN:   | FileCheck %s --implicit-check-not=nvvm.maxnreg

source_filename = "a.cu"
target triple = "nvptx64-nvidia-cuda"

declare void @elsewhere()

; CHECK: "nvvm.maxnreg"="32"
define ptx_kernel void @leaf() "target-cpu"="sm_80" {
  ret void
}

define ptx_kernel void @caller() "target-cpu"="sm_80" {
  call void @elsewhere()
  ret void
}
