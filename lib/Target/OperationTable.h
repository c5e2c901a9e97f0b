//===- OperationTable.h - Operations looked up by name ----------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_LIB_TARGET_OPERATIONTABLE_H
#define CONVERGENTUNROLL_LIB_TARGET_OPERATIONTABLE_H

#include "ConvergentUnroll/Target/Operation.h"
#include "llvm/Support/GlobPattern.h"
#include <initializer_list>
#include <optional>
#include <string>
#include <vector>

namespace llvm {
class CallBase;
} // namespace llvm

namespace convergent_unroll {

/// Builds the Operation of a table's row. The starting point always returns,
/// touches no memory, and only needs the threads of its scope to run it
/// together.
class Meaning {
  template <typename T>
  constexpr Meaning with(T Operation::*Field, T Value) const {
    Meaning Copy = *this;
    Copy.Op.*Field = Value;
    return Copy;
  }

  Operation Op;

public:
  constexpr explicit Meaning(Scope Ties)
      : Op{Ties, Publication::None, Sameness::None, Writes::Nothing, true} {}
  constexpr operator Operation() const { return Op; }

  constexpr Meaning publishes(Publication P) const {
    return with(&Operation::Publishes, P);
  }
  constexpr Meaning gives(Sameness S) const {
    return with(&Operation::Result, S);
  }
  constexpr Meaning writes(Writes W) const {
    return with(&Operation::Memory, W);
  }
  constexpr Meaning mayStop() const {
    return with(&Operation::Continues, false);
  }
  constexpr Meaning needsWholeWarp() const {
    return with(&Operation::NeedsWholeWarp, true);
  }
  constexpr Meaning fences() const { return with(&Operation::IsFence, true); }
  constexpr Meaning readsClock() const {
    return with(&Operation::ReadsClock, true);
  }
  constexpr Meaning readsActiveLanes() const {
    return with(&Operation::ReadsActiveLanes, true);
  }
  constexpr Meaning shuffles() const {
    return with(&Operation::IsShuffle, true);
  }
};

namespace meaning {
inline constexpr Operation Unknown;
inline constexpr Meaning PerThread(Scope::Thread);
inline constexpr Meaning AmongNamedLanes(Scope::NamedLanes);
inline constexpr Meaning AcrossWarp(Scope::Warp);
inline constexpr Meaning AcrossBlock(Scope::Block);

inline constexpr Meaning Pure = PerThread.gives(Sameness::SameOperands);
inline constexpr Meaning WarpValue = PerThread.gives(Sameness::Warp);
inline constexpr Meaning BlockValue = PerThread.gives(Sameness::Block);
inline constexpr Meaning Store = PerThread.writes(Writes::Anything);
inline constexpr Meaning SharedStore = PerThread.writes(Writes::Shared);
inline constexpr Meaning Acquire = PerThread.publishes(Publication::Anyone);
inline constexpr Meaning BlockFence =
    PerThread.publishes(Publication::WithinBlock).fences();
inline constexpr Meaning Atomic = Acquire.writes(Writes::Anything);
inline constexpr Meaning WarpVote = AcrossWarp.gives(Sameness::Warp);
inline constexpr Meaning WarpBarrier =
    AcrossWarp.publishes(Publication::WithinBlock);
inline constexpr Meaning PartialBarrier =
    AcrossBlock.publishes(Publication::WithinBlock);
inline constexpr Meaning FullBarrier =
    AcrossBlock.publishes(Publication::BlockBarrier);
inline constexpr Meaning WideBarrier =
    AcrossBlock.publishes(Publication::Anyone);
} // namespace meaning

/// Rows of a glob and a meaning; the first match counts. A glob matches a whole
/// name or its leading dotted parts: "ld" matches "ld.u8" and not "ldmatrix".
class OperationTable {
public:
  struct Row {
    std::string Glob;
    Operation Op;
  };

  OperationTable(std::initializer_list<Row> Entries);
  OperationTable(const OperationTable &) = delete;
  OperationTable &operator=(const OperationTable &) = delete;

  std::optional<Operation> lookup(llvm::StringRef Name) const;

private:
  /// Owns the text that the patterns point into.
  std::vector<Row> Rows;
  std::vector<llvm::GlobPattern> Patterns;
};

/// Describes a call of a target intrinsic by its row, if it has one, and by its
/// attributes.
Operation resolveIntrinsic(std::optional<Operation> Row,
                           const llvm::CallBase &Call);

/// The name of the function called, if it has no body here; otherwise empty.
llvm::StringRef getDeclaredCallee(const llvm::CallBase &Call);

/// The value of argument \p Index, if there is one and it is a constant.
std::optional<uint64_t> getConstantArgument(const llvm::CallBase &Call,
                                            unsigned Index);

/// 0, 1 or 2 for "x", "y" or "z".
std::optional<unsigned> parseDimension(llvm::StringRef Name);

} // namespace convergent_unroll

#endif
