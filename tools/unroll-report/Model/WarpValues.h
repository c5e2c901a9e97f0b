//===- WarpValues.h - The values in the lanes of one warp -------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_UNROLL_REPORT_MODEL_WARPVALUES_H
#define CONVERGENTUNROLL_UNROLL_REPORT_MODEL_WARPVALUES_H

#include "LaneAccess.h"
#include "LaneValue.h"
#include "llvm/ADT/DenseMap.h"

namespace llvm {
class GEPOperator;
} // namespace llvm

namespace convergent_unroll {

/// One bit for each lane.
using LaneMask = std::uint64_t;

inline bool hasLane(LaneMask Mask, unsigned Lane) {
  return (Mask >> Lane & 1) != 0;
}

/// The unknown that matters most in a value.
struct Origin {
  /// Least important first.
  enum Kind : std::uint8_t {
    None,
    ArrayBase,
    /// The block index, or the number of iterations that a loop has run.
    Position,
    /// The result of an operation that is not evaluated.
    Opaque,
    Argument,
    Data,
  };
  Kind What = None;
  const llvm::Value *Source = nullptr;
  /// Whether the unknown parts differ between active lanes.
  bool Varies = false;
  /// Whether they do because it was multiplied by the lane's own number.
  bool IsStride = false;

  bool operator<(const Origin &Other) const {
    return std::tie(Varies, What) < std::tie(Other.Varies, Other.What);
  }
};

struct WarpValue {
  /// A single element if all lanes agree.
  llvm::SmallVector<LaneValue, 1> Lanes;
  Origin From;
  /// A test that was taken to go the same way in all lanes.
  Origin Guard;

  LaneValue operator[](unsigned Lane) const {
    return Lanes[Lanes.size() == 1 ? 0 : Lane];
  }
  /// Once \p Active have their values, fills the other lanes and updates From.
  void settle(LaneMask Active);
};

struct WarpPosition {
  BlockShape Block;
  unsigned WarpSize;
  unsigned FirstThread;
  /// The block's index in every dimension; without it, any block.
  std::optional<unsigned> BlockIndex;
};

/// Evaluates instructions, other than phis, for the lanes of one warp.
class WarpValues {
public:
  WarpValues(const llvm::Function &F, const Target &T, WarpPosition Where)
      : F(F), T(T), Where(Where) {}

  LaneMask getLanes() const;
  /// The reference stays valid; set() and execute() change what it holds.
  const WarpValue &get(const llvm::Value *V);
  void set(const llvm::Value *V, WarpValue Value);
  void execute(llvm::Instruction &I, LaneMask Active);

  /// A new unknown in each lane, or one for all.
  WarpValue makeUnknown(Origin From, bool EachLane);

private:
  using Operands = llvm::ArrayRef<const WarpValue *>;

  WarpValue evaluateLeaf(const llvm::Value &V);
  WarpValue evaluate(llvm::Instruction &I, Operands Ops);
  WarpValue evaluateAddress(const llvm::GEPOperator &GEP, Operands Ops) const;
  WarpValue evaluateLoad(const llvm::Instruction &I,
                         const llvm::Value &Pointer);
  WarpValue evaluateCall(llvm::CallBase &Call, Operands Ops);
  WarpValue evaluateCoordinate(Coordinate Which, const llvm::Value &V) const;
  WarpValue evaluateOther(llvm::Instruction &I, Operands Ops) const;
  template <typename Fn> WarpValue forLanes(Operands Ops, Fn Compute) const;

  const llvm::Function &F;
  const Target &T;
  WarpPosition Where;
  llvm::DenseMap<const llvm::Value *, std::unique_ptr<WarpValue>> Values;
  unsigned UnknownsMade = 0;
};

} // namespace convergent_unroll

#endif
