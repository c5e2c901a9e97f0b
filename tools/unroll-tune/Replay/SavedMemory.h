//===- SavedMemory.h - Puts the program's memory back -----------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_UNROLL_TUNE_REPLAY_SAVEDMEMORY_H
#define CONVERGENTUNROLL_UNROLL_TUNE_REPLAY_SAVEDMEMORY_H

#include "Driver.h"
#include "llvm/ADT/ArrayRef.h"
#include <cupti_checkpoint.h>
#include <map>
#include <optional>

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
  /// Saves copies of \p Regions, beside those that it has.
  llvm::Error add(llvm::ArrayRef<Region> Regions);

  llvm::Error restore();
  /// Puts back at least \p Regions, which must have been saved.
  llvm::Error restore(llvm::ArrayRef<Region> Regions);

private:
  std::optional<NV::Cupti::Checkpoint::CUpti_Checkpoint> Checkpoint;
  /// By the starts of their originals.
  std::map<CUdeviceptr, Buffer> Copies;
};

} // namespace convergent_unroll::tune

#endif
