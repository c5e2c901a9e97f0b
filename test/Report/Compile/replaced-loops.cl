// RUN: unroll-report --format=json %s > %t.json
// RUN: %fields loops requested form reason < %t.json | FileCheck %s
// RUN: %fields loops estimated_initiation_interval < %t.json | FileCheck %s --check-prefix=INTERVAL

// What is left of a loop that LLVM made a copy of does not count as one trip.
// CHECK: staged: [4, "removed", "its 12 trips were turned into a copy"]
// CHECK: staged: [null, "removed", "it was turned into a fill"]
kernel void staged(global const int *restrict in, global int *restrict out,
                   int n) {
  int row[12];
#pragma unroll 4
  for (int j = 0; j < 12; ++j)
    row[j] = in[j];
  for (int j = 0; j < n; ++j)
    out[j + 1] = 0;
  *out = row[n % 12];
}

// Jump threading ties the counters to the last store's guard, which implies
// that the row goes on. In the source they do not depend on it.
// INTERVAL: raster: [1]
kernel void raster(global int *restrict out, int width, int rows, int steps) {
  int x = 0, y = 0, origin = 0;
  for (int step = 0; step != steps; ++step) {
    int column = origin + x * 3;
    if (x < 60 && column * width < steps)
      out[y * width + column] = step;
    x = (x + 4) & 63;
    if (x == 0) {
      if (y == rows) {
        y = 0;
        origin += 60;
      } else {
        ++y;
      }
    }
  }
}
