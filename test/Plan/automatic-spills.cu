// Once an inner loop is unrolled completely, LICM keeps in registers whatever
// its copies load from the same addresses in each round of the outer loop.

// RUN: %cuda -O3 --config=%build/convergent-unroll-auto.cfg %as-if-capped -S %s -o /dev/null \
// RUN:   -Rpass=convergent-unroll 2>&1 | FileCheck %s --implicit-check-not='remark: chosen{{.*}}constant'

#include "device.h"

#define STEP X = X * X * X + X * I - 1 / X;

KERNEL void sameAddresses(double *__restrict Out, const double *__restrict In,
                          int N) {
  for (int Round = 0; Round < N; ++Round) {
    double X = Round;
    for (int I = 0; I < 24; ++I) {
      X += In[I * 64 + TID];
      STEP STEP STEP
    }
    Out[Round * 64 + TID] = X;
  }
}

KERNEL void newAddresses(double *__restrict Out, const double *__restrict In,
                         int N) {
  for (int Round = 0; Round < N; ++Round) {
    double X = Round;
    // CHECK: :[[#@LINE+1]]:5: remark: chosen{{.*}}constant
    for (int I = 0; I < 24; ++I) {
      X += In[(Round + I) * 64 + TID];
      STEP STEP STEP
    }
    Out[Round * 64 + TID] = X;
  }
}

// The same goes for a table in constant memory.
__attribute__((constant)) double Table[24];

KERNEL void constantTable(double *Out, int N) {
  for (int Round = 0; Round < N; ++Round) {
    double X = Round;
    for (int I = 0; I < 24; ++I) {
      X += Table[I];
      STEP STEP STEP
    }
    Out[Round * 64 + TID] = X;
  }
}
