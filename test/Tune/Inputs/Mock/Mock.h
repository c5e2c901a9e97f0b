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
// lucky (fast on its first two runs), noisy, fuses (rounds unless its fused
// multiplies are taken apart), races (wrong on its first run), slips (an
// integer is off on its third), jitters (as atomics do), wobbles (the same, but
// never below its first run), strays (further still on its 40th), counts (an
// integer that varies) and second (traps unless another kernel has run before).
// The stand-in for ptxas leaves PTX as it is, and the program's own code is the
// word "program". A tilde in PATTERN stands for a space.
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

/// Each depends on the one before it in its graph.
struct CUgraphNode_st {
  CUgraphNodeType Type;
  CUgraphNode Before = nullptr;
  CUDA_KERNEL_NODE_PARAMS Kernel = {};
  CUDA_MEMSET_NODE_PARAMS Set = {};
  // NOLINTNEXTLINE(bugprone-invalid-enum-default-initialization)
  CUDA_MEMCPY3D Copy = {};
};

struct CUgraph_st {
  std::vector<CUgraphNode> Nodes;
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
/// The runs of a kernel whose output was managed memory.
extern int ManagedWrites;
/// The bytes that a kernel adds to the address of its output.
extern int OutputOffset;
/// The stream that is being captured, if any. Waiting for the GPU then aborts.
extern CUstream Captured;

/// Reports a call of the program's to CUPTI's subscriber.
void notify(CUpti_ApiCallbackSite Site, CUpti_CallbackId Id,
            const void *Parameters, const char *Symbol = nullptr);
/// Reports that the call is entered, and that it returns.
void report(CUpti_CallbackId Id, const void *Parameters);
/// Runs a graph's kernel, which CUPTI sees only in its profile.
void launchInGraph(const CUDA_KERNEL_NODE_PARAMS &Kernel);
/// Instantiates \p Graph and launches it. Unless \p Count is null, the last
/// kernel is first changed to take that count.
void runGraph(CUgraph Graph, int *Count);
void record(const CUlaunchConfig &Config, CUfunction F, double Microseconds,
            bool IsInGraph);

} // namespace mock

#endif
