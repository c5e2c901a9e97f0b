// The K loop of a tensor-core product, 16 rows to a warp; 4 divides its trips.
// Group: uniform

#include <mma_sync.cuh>
#include <warp.cuh>

// A is row-major and B column-major. Each word holds two halves.
extern "C" __global__ void mma_k_loop(const unsigned *__restrict__ A,
                                      const unsigned *__restrict__ B,
                                      float *__restrict__ C, int Depth) {
  __builtin_assume(Depth % 64 == 0);
  int Group = laneIndex() / 4, Pair = laneIndex() % 4;
  size_t Row = warpIndex() * 16 + Group, Words = Depth / 2;
  const unsigned *Upper = A + Row * Words + Pair;
  const unsigned *Lower = Upper + 8 * Words;
  const unsigned *Column = B + Group * Words + Pair;
  float Sum[4] = {};
#pragma unroll 4
  for (int K = 0; K < Depth; K += 16) {
    int Word = K / 2;
    unsigned FragmentA[4] = {Upper[Word], Lower[Word], Upper[Word + 4],
                             Lower[Word + 4]};
    unsigned FragmentB[2] = {Column[Word], Column[Word + 4]};
    mmaSync(Sum, FragmentA, FragmentB);
  }
  for (int I = 0; I < 4; ++I)
    C[(Row + I / 2 * 8) * 8 + Pair * 2 + I % 2] = Sum[I];
}
