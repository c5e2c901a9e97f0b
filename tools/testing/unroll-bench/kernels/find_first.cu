// The first place of a key in a row: a ballot, then a break.
// Group: exits

#include <warp.cuh>

extern "C" __global__ void find_first(const unsigned *In, unsigned *Out,
                                      int Columns, int Key) {
  const unsigned *Row = In + (size_t)warpIndex() * Columns;
  int Place = Columns;
#pragma unroll 4
  for (int Column = 0; Column < Columns; Column += 32) {
    unsigned Found =
        __ballot_sync(FullMask, Row[Column + laneIndex()] == (unsigned)Key);
    if (Found) {
      Place = Column + __ffs(Found) - 1;
      break;
    }
  }
  if (laneIndex() == 0)
    Out[warpIndex()] = Place;
}
