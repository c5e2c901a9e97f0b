//===- Workbench.h - Hashes and times on the GPU ----------------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_UNROLL_TUNE_REPLAY_WORKBENCH_H
#define CONVERGENTUNROLL_UNROLL_TUNE_REPLAY_WORKBENCH_H

#include "Driver.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include <vector>

namespace convergent_unroll::tune {

using Word = uint64_t;

/// The kernels of Kernels.cu and their memory. All work is on the null stream.
class Workbench {
public:
  Workbench() = default;
  Workbench(const Workbench &) = delete;
  Workbench &operator=(const Workbench &) = delete;
  ~Workbench();

  /// Call before the checkpoint is saved: loading code changes saved memory.
  llvm::Error load(const std::string &PTXPath);
  /// Call after it is saved, so that restoring leaves this memory alone.
  llvm::Error allocate();
  /// Frees all that allocate() took.
  void release();

  llvm::Expected<std::vector<Word>> hash(llvm::ArrayRef<Region> Regions);

  /// Empties L2, then reads in as many of \p Warm as fit, smallest first.
  llvm::Error setCache(std::vector<Region> Warm);
  /// The microseconds that the work which \p Enqueue starts takes.
  llvm::Expected<double> time(llvm::function_ref<CUresult()> Enqueue);

private:
  CUresult sweep(CUfunction Kernel, const Region &R, CUdeviceptr Result) const;

  CUmodule Module = nullptr;
  CUfunction Hash = nullptr, Delay = nullptr;
  CUevent Start = nullptr, Stop = nullptr;
  int Multiprocessors = 0;
  int CacheBytes = 0;
  /// Read to empty the cache; its start also takes the kernels' results.
  Region Scratch;
};

} // namespace convergent_unroll::tune

#endif
