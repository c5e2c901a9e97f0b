//===- Meaning.h - What a built-in or an asm statement does -----*- C++ -*-===//

#ifndef UNROLL_CHECK_MEANING_H
#define UNROLL_CHECK_MEANING_H

#include "Races.h"
#include "llvm/Support/Alignment.h"
#include <cstdint>
#include <optional>

namespace llvm {
class CallBase;
class Function;
class Value;
} // namespace llvm

namespace convergent_unroll::check {

/// How an operation finds its partners.
enum class Meeting : std::uint8_t {
  Alone,
  /// The live lanes in the mask of operand 0, wherever they are in the program.
  ByMask,
  /// The lanes that come to the same instruction in the same iterations.
  InWarp,
  /// All live threads, which must come to it in the same iterations.
  InBlock,
  /// The warps that come to the barrier which operand 0 names, wherever they
  /// are in the program.
  ByName,
};

enum class Action : std::uint8_t {
  // One thread.
  Nothing,
  Assume,
  Trap,
  Exit,
  Copy,
  Add,
  /// The operands are a pointer, an offset and, for a store, the elements.
  Load,
  Store,
  Fence,
  CopyMemory,
  SetMemory,
  CountLowLanesBelow,
  CountHighLanesBelow,
  DispatchPacket,
  ImplicitArguments,
  // The operands are an address, and then a count, a phase or a parity.
  MbarrierInit,
  MbarrierInvalidate,
  MbarrierArrive,
  MbarrierArriveAndDrop,
  MbarrierTest,
  MbarrierTestParity,
  // Coordinates.
  ThreadIndex,
  GlobalIndex,
  BlockIndex,
  BlockSize,
  GridSize,
  GlobalSize,
  LaneIndex,
  WarpIndex,
  WarpSize,
  LanesInWarp,
  WarpsInBlock,
  LinearThreadIndex,
  GlobalOffset,
  // Votes.
  Ballot,
  All,
  Any,
  // Other collectives.
  Barrier,
  /// Counts towards a named barrier, but does not wait for it.
  Arrive,
  Count,
  Sum,
  Match,
  ShuffleIndex,
  ShuffleUp,
  ShuffleDown,
  ShuffleXor,
  ReadLane,
  ReadFirstLane,
  Permute,
  MultiplyMatrices,
};

/// How a built-in load or store lays its elements out in memory.
struct AccessShape {
  unsigned ElementBits = 0;
  /// How an element is widened to its register.
  bool IsSigned = false;
  /// The bytes in one unit of the offset.
  unsigned Scale = 1;
  llvm::Align Alignment = llvm::Align();
};

struct Builtin {
  Action Does = Action::Nothing;
  Meeting Meets = Meeting::Alone;
  /// Whether operand 0 is a mask of lanes.
  bool HasMask = false;
  /// Of a coordinate; if there is an operand, it gives the dimension instead.
  unsigned Dimension = 0;
  /// Of a named barrier: whether a warp must come to it by one instruction, and
  /// whether operand 1 says how many threads take part.
  bool IsAligned = false;
  bool HasThreadCount = false;
  /// Of a test of an mbarrier: whether it is run again until it holds.
  bool Repeats = false;
  /// Of an operation in a warp: whether it orders memory as a barrier does.
  bool ServesAsBarrier = false;
  Ordering Order = Ordering::Plain;
  AccessShape Access = {};
  /// The operands, if they are not just the call's arguments.
  llvm::SmallVector<llvm::Value *, 0> Inputs = {};

  bool isVote() const { return Does >= Action::Ballot && Does <= Action::Any; }
};

} // namespace convergent_unroll::check

#endif
