// Error checks for the CUDA driver.

#ifndef UNROLL_BENCH_DRIVER_H
#define UNROLL_BENCH_DRIVER_H

#include <cstdio>
#include <cstdlib>
#include <cuda.h>
#include <string>

namespace convergent_unroll {

[[noreturn]] inline void fail(const std::string &Message) {
  std::fprintf(stderr, "%s\n", Message.c_str());
  std::exit(EXIT_FAILURE);
}

inline void check(CUresult Result, const std::string &Action) {
  if (Result == CUDA_SUCCESS)
    return;
  const char *Cause = nullptr;
  cuGetErrorString(Result, &Cause);
  fail("cannot " + Action + ": " + (Cause ? Cause : std::to_string(Result)));
}

} // namespace convergent_unroll

#endif
