//===- SavedMemory.h - Puts the program's memory back -----------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_UNROLL_TUNE_REPLAY_SAVEDMEMORY_H
#define CONVERGENTUNROLL_UNROLL_TUNE_REPLAY_SAVEDMEMORY_H

#include "Driver.h"
#include <cupti_checkpoint.h>
#include <optional>
#include <vector>

namespace convergent_unroll::tune {

/// The memory as it was before a launch.
class SavedMemory {
public:
  SavedMemory() = default;
  SavedMemory(const SavedMemory &) = delete;
  SavedMemory &operator=(const SavedMemory &) = delete;
  ~SavedMemory();

  /// Saves all that the GPU can reach, even what the program did not allocate.
  /// That includes pinned and exported memory, so restoring it would undo what
  /// other threads and processes have written there meanwhile.
  llvm::Error saveEverything();
  llvm::Error saveOnly(const std::vector<Region> &Regions);
  llvm::Error restore();

private:
  std::optional<NV::Cupti::Checkpoint::CUpti_Checkpoint> Checkpoint;
  /// Each region, and where its copy is.
  std::vector<std::pair<Region, CUdeviceptr>> Copies;
};

} // namespace convergent_unroll::tune

#endif
