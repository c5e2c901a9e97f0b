// Inputs and expected outputs of the kernels whose counts are uniform.

#include "Workload.h"
#include <algorithm>
#include <cmath>

using namespace convergent_unroll;

static void scanRows(Workload &W, int Rows) {
  int Columns = W.Size / Rows;
  const uint32_t *In = W.randomWords(W.Size);
  uint32_t *Out = W.wordOutput(W.Size);
  W.scalar(Columns);
  parallelFor(Rows, [&](int Row) {
    uint32_t Sum = 0;
    for (int I = Row * Columns; I < (Row + 1) * Columns; ++I)
      Out[I] = Sum += In[I];
  });
}

static void warpScan(Workload &W) { scanRows(W, W.Warps); }
static void blockScan(Workload &W) { scanRows(W, W.Blocks); }

static void ballotCompact(Workload &W) {
  int Columns = W.Trips * 32;
  const float *In = W.randomFloats(W.Size);
  float *Out = W.floatOutput(W.Size, 0, 0);
  uint32_t *Counts = W.wordOutput(W.Warps);
  W.scalar(W.Trips);
  W.Traffic -= 2.0 * W.Size; // Half of the values are kept.
  parallelFor(W.Warps, [&](int Row) {
    int First = Row * Columns, Next = First;
    for (int I = First; I < First + Columns; ++I)
      if (In[I] > 0)
        Out[Next++] = In[I];
    Counts[Row] = Next - First;
  });
}

static void tiledMatmul(Workload &W) {
  int Rows = W.Blocks * 16, Depth = W.Trips * 16;
  const float *A = W.randomFloats(Rows * Depth);
  const float *B = W.randomFloats(Depth * 16);
  float *C = W.floatOutput(Rows * 16, 1e-2F, 1e-4F);
  W.scalar(Depth);
  parallelFor(Rows, [&](int Row) {
    double Sums[16] = {};
    for (int K = 0; K < Depth; ++K)
      for (int X = 0; X < 16; ++X)
        Sums[X] += double{A[Row * Depth + K]} * B[K * 16 + X];
    for (int X = 0; X < 16; ++X)
      C[Row * 16 + X] = static_cast<float>(Sums[X]);
  });
}

static void mmaKLoop(Workload &W) {
  int Rows = W.Warps * 16, Depth = (W.Trips + 15) / 16 * 64;
  const uint32_t *A = W.randomHalves(Rows * Depth / 2);
  const uint32_t *B = W.randomHalves(8 * Depth / 2);
  // Tensor cores truncate their sums.
  float *C = W.floatOutput(Rows * 8, 5e-2F, 1e-3F);
  W.scalar(Depth);
  std::vector<double> Unpacked(size_t{8} * Depth);
  for (int I = 0; I < 8 * Depth; ++I)
    Unpacked[I % Depth * 8 + I / Depth] = halfAt(B, I);
  parallelFor(Rows, [&](int Row) {
    double Sums[8] = {};
    for (int K = 0; K < Depth; ++K) {
      double Value = halfAt(A, Row * Depth + K);
      for (int X = 0; X < 8; ++X)
        Sums[X] += Value * Unpacked[K * 8 + X];
    }
    for (int X = 0; X < 8; ++X)
      C[Row * 8 + X] = static_cast<float>(Sums[X]);
  });
}

static void softmax(Workload &W) {
  int Columns = W.Trips * 32;
  const float *In = W.randomFloats(W.Size);
  float *Out = W.floatOutput(W.Size, 0, 2e-4F);
  W.scalar(W.Trips);
  W.Traffic += 4.0 * W.Size; // The input is read twice.
  parallelFor(W.Warps, [&](int Row) {
    double Sum = 0;
    for (int I = Row * Columns; I < (Row + 1) * Columns; ++I)
      Sum += Out[I] = std::exp(In[I]);
    for (int I = Row * Columns; I < (Row + 1) * Columns; ++I)
      Out[I] = static_cast<float>(Out[I] / Sum);
  });
}

static void stencil(Workload &W) {
  int Width = W.Threads;
  const float *In = W.randomFloats(W.Size + 2 * Width) + Width;
  float *Out = W.floatOutput(W.Size, 1e-5F, 0);
  W.scalar(Width);
  W.scalar(W.Trips);
  parallelFor(W.Size, [&](int I) {
    float Left = I % Width > 0 ? In[I - 1] : 0;
    float Right = I % Width < Width - 1 ? In[I + 1] : 0;
    Out[I] = In[I - Width] + In[I + Width] + Left + Right - 4 * In[I];
  });
}

static void blockReduce(Workload &W) {
  const float *In = W.randomFloats(W.Size);
  float *Out = W.floatOutput(W.Blocks, 0, 5e-5F);
  W.scalar(W.Trips);
  parallelFor(W.Blocks, [&](int Row) {
    double Level = 0;
    for (int Frame = Row * W.Trips; Frame < (Row + 1) * W.Trips; ++Frame) {
      double Energy = 0;
      for (int I = Frame * BlockSize; I < (Frame + 1) * BlockSize; ++I)
        Energy += In[I] * In[I];
      Level += std::log(Energy);
    }
    Out[Row] = static_cast<float>(Level);
  });
}

static void maxPool(Workload &W) {
  int Pitch = W.Trips * 32, Columns = Pitch - 13;
  const float *In = W.randomFloats(W.Size);
  float *Out = W.floatOutput(W.Size / 32, 0, 0);
  W.scalar(Columns);
  W.scalar(Pitch);
  parallelFor(W.Size / 32, [&](int Window) {
    int First = Window * 32;
    int End = First + std::min(32, Columns - First % Pitch);
    Out[Window] = *std::max_element(In + First, In + End);
  });
}

static void deltaEncode(Workload &W) {
  int Columns = W.Trips * 32;
  const uint32_t *In = W.randomWords(W.Size);
  uint32_t *Out = W.wordOutput(W.Size);
  W.scalar(W.Trips);
  parallelFor(W.Size,
              [&](int I) { Out[I] = In[I] - (I % Columns ? In[I - 1] : 0); });
}

References convergent_unroll::uniformReferences() {
  return {{"warp_scan", warpScan},
          {"block_scan", blockScan},
          {"ballot_compact", ballotCompact},
          {"tiled_matmul", tiledMatmul},
          {"mma_k_loop", mmaKLoop},
          {"softmax", softmax},
          {"stencil", stencil},
          {"block_reduce", blockReduce},
          {"max_pool", maxPool},
          {"delta_encode", deltaEncode}};
}
