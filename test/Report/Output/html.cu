// RUN: rm -rf %t && mkdir %t && grep -v '^// [RC]' %s > '%t/<i>.cu'
// RUN: unroll-report --format=html '%t/<i>.cu' -- %no-toolkit | FileCheck %s \
// RUN:   --implicit-check-not='<script' --implicit-check-not='<i>' --implicit-check-not='<int>' \
// RUN:   --implicit-check-not=http --implicit-check-not=src= --implicit-check-not='url('

#include "device.h"

template <typename T> __attribute__((global)) void gather(T *a) {
  SHARED volatile T tile[1024]; // <script>alert("&")</script>
  a[8 * TID] = tile[16 * TID % 1024];
}
template __attribute__((global)) void gather<int>(int *);

// CHECK: <!DOCTYPE html>
// CHECK: <h2><code>gather&lt;int&gt;</code></h2>
// CHECK: &lt;i&gt;.cu
// CHECK: // &lt;script&gt;alert(&quot;&amp;&quot;)&lt;/script&gt;
// CHECK: a[8 * TID] =
// CHECK-NEXT: 32 sectors a request{{.*}}aria-label="lanes against sectors"
// CHECK-COUNT-32: <line
// CHECK-NOT: <line
// CHECK: 16 wavefronts a request{{.*}}aria-label="lanes against banks"
// CHECK-COUNT-2: class="count">16</text>
// CHECK-NOT: class="count"
