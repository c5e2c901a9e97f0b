// Where each kernel's block comes from.

// REQUIRES: frontend
// RUN: unroll-report --format=json %s -- %no-toolkit \
// RUN:   | %fields instances block block_source block_is_guess | FileCheck %s
// RUN: unroll-report --format=json --block=32 %s -- %no-toolkit \
// RUN:   | %fields instances block block_source | FileCheck %s --check-prefix=OPTION
// OPTION: literal: {{\[}}[32, 1, 1], "option"]
// RUN: unroll-report --verbose %s -- %no-toolkit | FileCheck %s --check-prefix=TEXT
// TEXT: kernel 'literal' (sm_80, block of 1024x1x1 as launched,
// TEXT: kernel 'changed' (sm_80, guessed block of 256x1x1,

#include "device.h"
#include "launch.h"

// The largest launch counts.
// CHECK: literal: {{\[}}[1024, 1, 1], "launch", false]
KERNEL void literal() {}
// CHECK: variables: {{\[}}[32, 4, 1], "launch", false]
static __attribute__((global)) void variables() {}
// CHECK: wrapped: {{\[}}[64, 1, 1], "launch", false]
// CHECK: wrapped: {{\[}}[512, 1, 1], "launch", false]
template <int N> __attribute__((global)) void wrapped() {}
// CHECK: changed: {{\[}}[256, 1, 1], "default", true]
KERNEL void changed() {}
// CHECK: partly: {{\[}}[96, 1, 1], "some-launches", true]
KERNEL void partly() {}
// CHECK: escapes: {{\[}}[96, 1, 1], "some-launches", true]
KERNEL void escapes() {}
// CHECK: named<1, 128>: {{\[}}[128, 1, 1], "template-argument", true]
template <int Rows, int block_size> __attribute__((global)) void named() {}
// CHECK: bounded: {{\[}}[192, 1, 1], "launch-bound", true]
KERNEL __attribute__((launch_bounds(192))) void bounded() {}

template <int Warps> void wrapper() { wrapped<Warps><<<1, 32 * Warps>>>(); }
void adjust(dim3 &);

void *host(int n) {
  literal<<<n, 64>>>();
  literal<<<n, 1024>>>();

  int threads = 128;
  dim3 block(threads / 4, 4);
  [&] { variables<<<n / block.x, block>>>(); }();

  wrapper<2>();
  wrapper<16>();

  int doubled = 64;
  doubled *= 2;
  changed<<<1, doubled>>>();
  dim3 adjusted(64);
  adjust(adjusted);
  changed<<<1, adjusted>>>();
  dim3 assigned;
  assigned.x = 64;
  changed<<<1, assigned>>>();

  partly<<<1, 96>>>();
  partly<<<1, n>>>();
  named<1, 128><<<1, n>>>();
  escapes<<<1, 96>>>();
  return (void *)escapes;
}
