// Inputs and expected outputs of the kernels whose counts depend on the thread
// or on the data.

#include "Workload.h"
#include <algorithm>

using namespace convergent_unroll;

/// Row numbers that visit each of \p Rows rows once, far apart, so that no
/// cache helps. The multiplier is a prime above any number of rows.
static const int *scatteredRows(Workload &W, int Rows) {
  return W.input(Rows, [=](int I, uint32_t) {
    return static_cast<int>(I * uint64_t{2654435761} % Rows);
  });
}

static void sparseRow(Workload &W) {
  int Entries = W.Size / 32;
  // Rows are up to an eighth shorter or longer than the mean.
  const int *Starts = W.input(W.Warps + 1, [&](int Row, uint32_t Bits) {
    return std::min(Entries,
                    Row * W.Trips + static_cast<int>(Bits % (W.Trips / 8 + 1)));
  });
  const int *Columns = scatteredRows(W, Entries);
  const float *Values = W.randomFloats(Entries);
  const float *Dense = W.randomFloats(W.Size);
  float *Out = W.floatOutput(W.Threads, 1e-3F, 1e-4F);
  parallelFor(W.Warps, [&](int Row) {
    double Sums[32] = {};
    for (int I = Starts[Row]; I < Starts[Row + 1]; ++I)
      for (int X = 0; X < 32; ++X)
        Sums[X] += double{Values[I]} * Dense[Columns[I] * 32 + X];
    for (int X = 0; X < 32; ++X)
      Out[Row * 32 + X] = static_cast<float>(Sums[X]);
  });
}

/// A row length at which some lanes run one trip less than the others. Rows
/// still start on a 32-byte sector.
static int raggedColumns(const Workload &W) { return W.Trips * 32 - 8; }

static void halfNorm(Workload &W) {
  int Pairs = raggedColumns(W);
  const uint32_t *In = W.randomHalves(W.Warps * Pairs);
  float *Out = W.floatOutput(W.Warps, 0, 5e-5F);
  W.scalar(Pairs);
  parallelFor(W.Warps, [&](int Row) {
    double Sum = 0;
    for (int I = Row * Pairs * 2; I < (Row + 1) * Pairs * 2; ++I)
      Sum += halfAt(In, I) * halfAt(In, I);
    Out[Row] = static_cast<float>(Sum);
  });
}

static void rowDot(Workload &W) {
  int Columns = raggedColumns(W);
  const float *Matrix = W.randomFloats(W.Warps * Columns);
  const float *Vector = W.randomFloats(Columns);
  float *Out = W.floatOutput(W.Warps, 1e-2F, 1e-4F);
  W.scalar(Columns);
  parallelFor(W.Warps, [&](int Row) {
    double Sum = 0;
    for (int I = 0; I < Columns; ++I)
      Sum += double{Matrix[Row * Columns + I]} * Vector[I];
    Out[Row] = static_cast<float>(Sum);
  });
}

static void gridCount(Workload &W) {
  int Size = W.Size - W.Threads / 2 - 13; // The last trip ends inside a warp.
  const float *In = W.randomFloats(Size);
  uint32_t *Out = W.wordOutput(W.Warps);
  W.scalar(Size);
  parallelFor(W.Warps, [&](int Warp) {
    uint32_t Count = 0;
    for (int First = Warp * 32; First < Size; First += W.Threads)
      for (int I = First; I < std::min(First + 32, Size); ++I)
        Count += In[I] > 0;
    Out[Warp] = Count;
  });
}

static void tileTranspose(Workload &W) {
  int Size = W.Size - W.Blocks / 2 * BlockSize; // Half the blocks stop early.
  const float *In = W.randomFloats(Size);
  float *Out = W.floatOutput(Size, 0, 0);
  W.scalar(Size);
  parallelFor(Size, [&](int I) {
    Out[I] = In[I / 256 * 256 + I % 16 * 16 + I / 16 % 16];
  });
}

static void gather(Workload &W) {
  const int *Rows = scatteredRows(W, W.Size / 32);
  const float *Table = W.randomFloats(W.Size);
  float *Out = W.floatOutput(W.Size, 0, 0);
  int Size = W.Size - 13;
  W.scalar(Size);
  parallelFor(Size, [&](int I) { Out[I] = Table[Rows[I / 32] * 32 + I % 32]; });
}

static void shortRows(Workload &W) {
  constexpr int Chunks = 13, Columns = Chunks * 32;
  int Rows = W.Size / Columns;
  const float *In = W.randomFloats(Rows * Columns);
  float *Out = W.floatOutput(Rows * Columns, 1e-5F, 0);
  W.scalar(Rows);
  W.scalar(Chunks);
  parallelFor(Rows, [&](int Row) {
    double Sum = 0;
    for (int I = Row * Columns; I < (Row + 1) * Columns; ++I)
      Sum += In[I];
    for (int I = Row * Columns; I < (Row + 1) * Columns; ++I)
      Out[I] = static_cast<float>(In[I] - Sum / Columns);
  });
}

static void findFirst(Workload &W) {
  constexpr uint32_t Key = 42;
  int Columns = W.Trips * 32;
  // Keys lie in the last tenth of a row, two on average, so some have none.
  const uint32_t *In = W.input(W.Size, [=](int I, uint32_t Bits) {
    bool Late = I % Columns >= Columns / 10 * 9;
    return Late && Bits % (Columns / 20) == 0 ? Key : Bits | 1;
  });
  uint32_t *Out = W.wordOutput(W.Warps);
  W.scalar(Columns);
  W.scalar(Key);
  parallelFor(W.Warps, [&](int Row) {
    int First = Row * Columns;
    Out[Row] = std::find(In + First, In + First + Columns, Key) - (In + First);
  });
  W.Traffic = 0;
  for (int Row = 0; Row < W.Warps; ++Row)
    W.Traffic += 4.0 * Out[Row];
}

References convergent_unroll::perThreadReferences() {
  return {{"sparse_row", sparseRow},
          {"half_norm", halfNorm},
          {"row_dot", rowDot},
          {"grid_count", gridCount},
          {"tile_transpose", tileTranspose},
          {"gather", gather},
          {"short_rows", shortRows},
          {"find_first", findFirst}};
}
