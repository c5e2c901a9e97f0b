//===- Mock.h - A stand-in for the CUDA driver and CUPTI --------*- C++ -*-===//
//
// Device memory is host memory. Every kernel takes (in, out, n), whatever its
// code, and adds in[i] times the variable `factor` to out[i]. It takes 100
// microseconds, unless rules in the file that MOCK_RULES names say otherwise:
//
//   KERNEL[@THREADS] PATTERN LEAST MOST EFFECT
//
// A rule applies to code in which PATTERN occurs LEAST to MOST times. EFFECT is
// a factor on the time, or one of trap, hang, wrong, integer, rounding, varies,
// lucky (fast on its first two runs) and noisy. The stand-in for ptxas leaves
// PTX as it is, and the program's own code is the word "program". A tilde in
// PATTERN stands for a space.
//
//===----------------------------------------------------------------------===//

#ifndef CONVERGENTUNROLL_TEST_TUNE_MOCK_H
#define CONVERGENTUNROLL_TEST_TUNE_MOCK_H

#include <cupti.h>
#include <map>
#include <string>
#include <vector>

struct CUmod_st {
  std::string Text;
  float Factor = 1;
  std::map<std::string, CUfunction> Functions;
};

struct CUfunc_st {
  CUmodule Module;
  std::string Name;
  unsigned Runs = 0;
};

namespace mock {

struct Allocation {
  size_t Bytes;
  CUmemorytype Type;
  bool IsManaged;
};

/// The allocations, and the modules' variables.
extern std::map<CUdeviceptr, Allocation> Memory;
/// Set by a trap, after which every call fails.
extern CUresult Fault;
extern size_t FreeBytes;
/// The largest block that the program's kernels can launch.
extern int MostThreads;
extern CUcontext Context;
/// If set, each run of a kernel adds 1 to both.
extern int *Counter;
extern int Counted;

/// Reports a call of the program's to CUPTI's subscriber.
void notify(CUpti_ApiCallbackSite Site, CUpti_CallbackId Id,
            const void *Parameters, const char *Symbol = nullptr);
/// Runs a kernel as a graph would, which CUPTI sees only in its profile.
void launchInGraph(const CUlaunchConfig &Config, CUfunction F,
                   void **Parameters);
void record(const CUlaunchConfig &Config, CUfunction F, double Microseconds,
            bool IsInGraph);

} // namespace mock

#endif
