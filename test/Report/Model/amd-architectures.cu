// Each AMD architecture gets its own wave size, banks and phases.

// DEFINE: %{flags} = -x hip -nogpuinc -nogpulib -I %root/test/Inputs
// DEFINE: %{report} = unroll-report --block=64 %s -- %{flags}
// DEFINE: %{json} = unroll-report --format=json --block=64 %s -- %{flags}
// DEFINE: %{show} = %python %root/test/Report/Inputs/fields.py accesses space transactions ideal | grep shared
// RUN: %{json} --offload-arch=gfx942 | %{show} | FileCheck %s --check-prefix=CDNA3
// RUN: %{json} --offload-arch=gfx1100 | %{show} | FileCheck %s --check-prefix=RDNA3
// RUN: %{json} --offload-arch=gfx1200 | %{show} | FileCheck %s --check-prefix=RDNA4
// RUN: %if llvm-22 %{ %{json} --offload-arch=gfx950 | %{show} | FileCheck %s --check-prefix=CDNA4 %}

// RUN: %{report} --offload-arch=gfx1030 | FileCheck %s --check-prefix=NEAREST
// RUN: %{report} --offload-arch=gfx1100 -mwavefrontsize64 | FileCheck %s --check-prefix=NEAREST
// NEAREST: note: no memory model is known for gfx1{{.*}} may be wrong

#include "device.h"

using Quad = int __attribute__((ext_vector_type(4)));
extern SHARED int words[];
extern SHARED Quad quads[];

// Two words that are 32 apart share one of 32 banks, but not one of 64.
// CDNA3: apart: ["shared", 4, 2]
// CDNA4: apart: ["shared", 1, 1]
// RDNA3: apart: ["shared", 2, 1]
// RDNA4: apart: ["shared", 2, 1]
KERNEL void apart(int *out) { *out = words[TID % 2 * 32]; }

// Lanes 16 to 23 use the banks of the others, and only RDNA 4 serves them in
// a phase of their own.
// CDNA3: phases: ["shared", 10, 8]
// CDNA4: phases: ["shared", 6, 4]
// RDNA3: phases: ["shared", 6, 4]
// RDNA4: phases: ["shared", 4, 4]
KERNEL void phases(Quad *out) { *out = quads[TID / 8 == 2 ? 16 : 0]; }
