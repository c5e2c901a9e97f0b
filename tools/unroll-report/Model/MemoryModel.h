//===- MemoryModel.h - How a GPU serves one warp's request ------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_UNROLL_REPORT_MODEL_MEMORYMODEL_H
#define CONVERGENTUNROLL_UNROLL_REPORT_MODEL_MEMORYMODEL_H

#include "ConvergentUnroll/Target/Target.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"

namespace convergent_unroll {

enum class AccessKind : std::uint8_t { Load, Store, Atomic };

/// Each lane's byte address; none for a lane that is switched off.
using LaneOffsets = llvm::SmallVector<std::optional<std::uint64_t>, 32>;

/// One execution of a memory instruction by one warp.
struct WarpRequest {
  AccessKind Kind = AccessKind::Load;
  /// What each lane reads or writes: 1, 2, 4, 8 or 16.
  unsigned Bytes = 0;
  LaneOffsets Lanes;
};

struct RequestCost {
  unsigned Transactions = 0;
  /// What the same lanes would need with their data packed and aligned.
  unsigned Ideal = 0;
  /// The bytes in each transaction; empty for shared memory.
  llvm::SmallVector<unsigned, 4> Sizes;
};

/// One memory space of one model.
struct SpaceModel {
  /// What a transaction is called, in the singular: "sector", "wavefront".
  llvm::StringRef Unit;
  /// The width of a bank, or the smallest global transaction.
  unsigned UnitBytes;
  /// Zero for global memory.
  unsigned Banks;
  RequestCost (*Serve)(const WarpRequest &);
  /// The alignment from which no access of up to 16 bytes has to be split.
  unsigned EnoughAlignment = 16;
};

struct MemoryModel {
  /// As --model has it: "nvidia", "cc1.2", "amd".
  llvm::StringRef Name;
  unsigned WarpSize;
  SpaceModel Global;
  SpaceModel Shared;

  /// Moving a whole request by this many bytes changes its cost in no model.
  static constexpr unsigned Period = 128;

  const SpaceModel &get(MemorySpace Space) const {
    return Space == MemorySpace::Shared ? Shared : Global;
  }
};

llvm::ArrayRef<MemoryModel> getMemoryModels();
/// Null if no model has that name.
const MemoryModel *findMemoryModel(llvm::StringRef Name);
/// "amd" for AMDGPU, and "nvidia" for everything else.
const MemoryModel &getDefaultMemoryModel(const llvm::Module &M);

struct ModelChoice {
  const MemoryModel *Model;
  /// False if the architecture has no model, and this is only the nearest.
  bool Fits;
};
/// The model for the architecture and the wave size of \p Kernel.
ModelChoice chooseMemoryModel(const llvm::Function &Kernel, const Target &T);

} // namespace convergent_unroll

#endif
