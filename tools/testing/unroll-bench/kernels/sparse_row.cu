// A sparse row times 32 dense columns; a shuffle broadcasts each entry.
// Group: per-thread

#include <warp.cuh>

extern "C" __global__ void sparse_row(const int *__restrict__ Starts,
                                      const int *__restrict__ Columns,
                                      const float *__restrict__ Values,
                                      const float *__restrict__ Dense,
                                      float *__restrict__ Out) {
  int Row = warpIndex(), Lane = laneIndex();
  int End = Starts[Row + 1];
  float Sum = 0;
  for (int First = Starts[Row]; First < End; First += 32) {
    int Entries = min(32, End - First);
    int Column = Lane < Entries ? Columns[First + Lane] : 0;
    float Value = Lane < Entries ? Values[First + Lane] : 0;
#pragma unroll 8
    for (int Entry = 0; Entry < Entries; ++Entry) {
      size_t DenseRow = __shfl_sync(FullMask, Column, Entry);
      Sum += __shfl_sync(FullMask, Value, Entry) * Dense[DenseRow * 32 + Lane];
    }
  }
  Out[Row * 32 + Lane] = Sum;
}
