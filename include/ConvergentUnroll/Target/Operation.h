//===- Operation.h - What a call means to a group of threads ----*- C++ -*-===//

#ifndef CONVERGENTUNROLL_TARGET_OPERATION_H
#define CONVERGENTUNROLL_TARGET_OPERATION_H

#include "llvm/ADT/StringRef.h"
#include <cstdint>
#include <optional>

namespace convergent_unroll {

/// The threads that must run an operation together, narrowest group first.
enum class Scope : std::uint8_t {
  Thread,
  /// Lanes matched by mask and qualifiers, wherever they are in the program.
  NamedLanes,
  Warp,
  Block,
};

/// Whether another agent's writes can become visible at an operation.
enum class Publication : std::uint8_t {
  None,
  /// Only writes of this block: warp barriers, named or split barriers, waits
  /// for the block's own asynchronous copies.
  WithinBlock,
  /// As WithinBlock, and every live thread of the block waits for all others.
  BlockBarrier,
  /// Writes of other blocks, other kernels or the host too.
  Anyone,
};

/// Which threads get the same result from an operation that they run together.
enum class Sameness : std::uint8_t {
  None,
  /// Those that pass the same operands.
  SameOperands,
  /// The lanes of a warp, whatever the operands.
  Warp,
  /// The threads of a block, whatever the operands.
  Block,
};

/// Which program-visible memory an operation may write.
enum class Writes : std::uint8_t {
  Nothing,
  Shared,
  PointerArguments,
  Anything
};

struct AccessCall {
  enum Kind : std::uint8_t { Load, InvariantLoad, Store };
  Kind What;
  /// The position of the pointer among the call's arguments.
  unsigned Pointer;
  /// 0 if the access may lie anywhere in the pointer's object.
  unsigned Bytes = 0;
};

/// The defaults describe an operation of which nothing is known.
struct Operation {
  Scope Ties = Scope::Block;
  Publication Publishes = Publication::Anyone;
  Sameness Result = Sameness::None;
  Writes Memory = Writes::Anything;
  /// Control always reaches the next instruction: no trap, exit or spin.
  bool Continues = false;
  /// Undefined unless every lane of the warp runs it, none having exited.
  bool NeedsWholeWarp = false;
  /// Only moves operands between lanes, so it can run earlier as long as it
  /// keeps its partners and its order among the convergent operations.
  bool IsShuffle = false;
  /// Only orders the thread's other accesses, and waits for nobody.
  bool IsFence = false;
  /// Set if the call is an ordinary access in another spelling, such as
  /// `__ldcs` or `vload4`, and does nothing else.
  std::optional<AccessCall> Access = std::nullopt;
  /// Asm that synchronises more than once, under a predicate or with a mask
  /// that may vary, and so is no plain barrier.
  bool MeetsIrregularly = false;
  /// Some part of it is on named lanes, which a wider Ties would hide.
  bool HasPartOnNamedLanes = false;
  /// Reads a timer or a performance counter, to measure the code around it.
  bool ReadsClock = false;

  /// Tells which lanes happen to be together, which the back end decides.
  bool ReadsActiveLanes = false;

  bool namesLanes() const {
    return Ties == Scope::NamedLanes || HasPartOnNamedLanes;
  }
};

/// "thread", "named lanes", "warp" or "block".
llvm::StringRef getName(Scope S);

} // namespace convergent_unroll

#endif
