//===- Workbench.h - Hashes and times on the GPU ----------------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_UNROLL_TUNE_REPLAY_WORKBENCH_H
#define CONVERGENTUNROLL_UNROLL_TUNE_REPLAY_WORKBENCH_H

#include "Driver.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include <vector>

namespace convergent_unroll::tune {

using Word = uint64_t;

/// The most by which two arrays of floating-point numbers differ at one place.
/// Both are infinite if what differs there is no ordinary number.
struct Distance {
  double Absolute = 0;
  double Relative = 0;
};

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
  void release() { Scratch = {}; }

  llvm::Expected<std::vector<Word>> hash(llvm::ArrayRef<Region> Regions);

  /// Takes \p A and \p B for numbers of \p NumberBytes each, 4 or 8.
  llvm::Expected<Distance> compare(const Region &A, const Region &B,
                                   unsigned NumberBytes);

  /// Lowers each number of \p Lowest to that of \p Numbers, and raises each of
  /// \p Highest.
  llvm::Error enclose(const Region &Numbers, const Region &Lowest,
                      const Region &Highest, unsigned NumberBytes);

  /// Empties L2, then reads in as many of \p Warm as fit, smallest first.
  llvm::Error setCache(std::vector<Region> Warm);
  /// The microseconds that the work which \p Enqueue starts takes.
  llvm::Expected<double> time(llvm::function_ref<CUresult()> Enqueue);

private:
  /// Runs \p Kernel with enough threads for \p Bytes.
  CUresult sweep(CUfunction Kernel, size_t Bytes, void **Parameters) const;
  CUresult addHash(Region R, CUdeviceptr Result) const;

  CUmodule Module = nullptr;
  CUfunction Hash = nullptr, Compare = nullptr, Enclose = nullptr,
             Delay = nullptr;
  CUevent Start = nullptr, Stop = nullptr;
  int Multiprocessors = 0;
  int CacheBytes = 0;
  /// Read to empty the cache; its start also takes the kernels' results.
  Buffer Scratch;
};

} // namespace convergent_unroll::tune

#endif
