// A load passes an earlier iteration's store to its own array only if they
// share no byte.

// RUN: %cuda -O2 %with-plugin %expect-remarks %s

#include "device.h"

KERNEL void byte_inside_next_word(int *in, int n) {
// expected-remark-re@+2 {{no loads batched: {{.*}}may alias}}
#pragma unroll 4
  for (long i = TID; i < n; i += 32)
    ((char *)(in + i + 32))[3] = in[i] / 3;
}

KERNEL void byte_after_next_word(int *in, int n) {
// expected-remark@+2 {{4 of 4 loads issued together}}
#pragma unroll 4
  for (long i = TID; i < n; i += 32)
    ((char *)(in + i + 32))[4] = in[i] / 3;
}

KERNEL void word_around_next_byte(int *in, int n) {
// expected-remark-re@+2 {{no loads batched: {{.*}}may alias}}
#pragma unroll 4
  for (long i = TID; i < n; i += 32)
    in[i + 32] = ((char *)(in + i))[3] * 3;
}

KERNEL void word_before_next_byte(int *in, int n) {
// expected-remark@+2 {{4 of 4 loads issued together}}
#pragma unroll 4
  for (long i = TID; i < n; i += 32)
    in[i + 32] = ((char *)(in + i))[4] * 3;
}

// An index that wraps still names another element each time.
KERNEL void wrapping(int *in, unsigned at, int n) {
// expected-remark@+2 {{4 of 4 loads issued together}}
#pragma unroll 4
  for (int i = 0; i < n; ++i, at += 32)
    in[at] *= 3;
}

KERNEL void wrapping_feeds_next(int *in, unsigned at, int n) {
// expected-remark-re@+2 {{no loads batched: {{.*}}may alias}}
#pragma unroll 4
  for (int i = 0; i < n; ++i, at += 32)
    (in + at)[32] = in[at] * 3;
}

KERNEL void wrapping_may_stand_still(int *in, unsigned at, unsigned step,
                                     int n) {
// expected-remark-re@+2 {{no loads batched: {{.*}}may alias}}
#pragma unroll 4
  for (int i = 0; i < n; ++i, at += step)
    in[at] *= 3;
}
