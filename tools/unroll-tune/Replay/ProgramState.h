//===- ProgramState.h - What the program holds on the GPU -------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_UNROLL_TUNE_REPLAY_PROGRAMSTATE_H
#define CONVERGENTUNROLL_UNROLL_TUNE_REPLAY_PROGRAMSTATE_H

#include "Driver.h"
#include "llvm/ADT/StringSet.h"
#include <map>
#include <mutex>
#include <set>
#include <vector>

namespace convergent_unroll::tune {

/// Follows the program's calls to the driver. Any thread may use it.
class ProgramState {
public:
  /// Takes note of a call that has returned.
  void noteCall(CUpti_CallbackId Id, const CUpti_CallbackData &Call);
  void noteModule(llvm::StringRef Cubin);
  void forgetContext(CUcontext Context);

  /// The device memory that the program has allocated in \p Context, and
  /// shares with no other process.
  std::vector<Region> getAllocations(CUcontext Context) const;
  /// Its managed allocations, in the order of their addresses.
  std::vector<Region> getManaged() const;
  /// Whether the GPU can reach memory that the host, another GPU or another
  /// process may write at any time.
  bool sharesMemory() const;
  /// The same, but for the host.
  bool sharesMemoryWithOthers() const;
  /// Whether it is not known which of the allocations those are.
  bool sharesUnknownMemory() const;
  /// Whether another process can reach the memory at \p Address.
  bool isSharedWithProcess(CUdeviceptr Address) const;
  bool isCapturing() const;
  std::vector<Region> getVariables(CUmodule Module) const;
  /// The program's own symbols for the variable that clang calls \p Symbol.
  std::vector<std::string> getSpellings(llvm::StringRef Symbol) const;

private:
  struct Allocation {
    size_t Bytes;
    CUcontext Context;
  };

  mutable std::mutex Mutex;
  std::map<CUdeviceptr, Allocation> Allocations, Managed;
  /// Managed and pinned memory.
  std::set<CUdeviceptr> SharedWithHost;
  std::set<CUdeviceptr> SharedWithProcess;
  bool SharesHandles = false;
  bool HasPeers = false;
  unsigned Captures = 0;
  llvm::StringSet<> Variables;
};

} // namespace convergent_unroll::tune

#endif
