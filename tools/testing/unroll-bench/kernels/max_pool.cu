// The maximum of every 32 values of a ragged row, with bounds-checked loads.
// Group: uniform

#include <warp.cuh>

extern "C" __global__ void max_pool(const float *__restrict__ In,
                                    float *__restrict__ Out, int Columns,
                                    int Pitch) {
  const float *Row = In + (size_t)warpIndex() * Pitch;
  int Windows = (Columns + 31) / 32;
#pragma unroll 8
  for (int Window = 0; Window < Windows; ++Window) {
    int Column = Window * 32 + laneIndex();
    float Value = -1e30F;
    if (Column < Columns)
      Value = Row[Column];
    Value = warpMax(Value);
    if (laneIndex() == 0)
      Out[warpIndex() * Windows + Window] = Value;
  }
}
