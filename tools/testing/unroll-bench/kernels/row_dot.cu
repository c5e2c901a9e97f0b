// Matrix times vector, one row to a warp. Nothing in the loop is convergent.
// Group: per-thread

#include <warp.cuh>

extern "C" __global__ void row_dot(const float *Matrix, const float *Vector,
                                   float *Out, int Columns) {
  const float *Row = Matrix + (size_t)warpIndex() * Columns;
  float Sum = 0;
#pragma unroll 16
  for (int I = laneIndex(); I < Columns; I += 32)
    Sum += Row[I] * Vector[I];
  Sum = warpSum(Sum);
  if (laneIndex() == 0)
    Out[warpIndex()] = Sum;
}
