//===- Program.h - A kernel, decoded once for all its threads ---*- C++ -*-===//

#ifndef UNROLL_CHECK_PROGRAM_H
#define UNROLL_CHECK_PROGRAM_H

#include "Builtins.h"
#include "Constants.h"
#include <map>

namespace convergent_unroll::check {

/// The registers that hold one value.
struct Slots {
  unsigned First = 0;
  unsigned Count = 0;
};

struct Edge {
  /// The first step of the successor.
  unsigned Target = 0;
  /// The destination and source registers of the successor's phis.
  llvm::SmallVector<std::pair<unsigned, unsigned>, 4> Moves;
  /// The depth of the loop that the successor heads, or 0.
  unsigned LoopDepth = 0;
  bool IsBackedge = false;
};

struct Routine;

/// An instruction that is not a phi.
struct Step {
  enum Kind : std::uint8_t {
    Binary,
    Compare,
    Cast,
    Select,
    Freeze,
    Address,
    Load,
    Store,
    Update,
    Branch,
    Call,
    Return,
    Unreachable,
    RunBuiltin,
    /// Left to LLVM's constant folder.
    Fold,
  };
  llvm::Instruction *Source = nullptr;
  Kind What = Fold;
  Slots Result;
  llvm::SmallVector<Slots, 3> Operands;
  /// The first step of each enclosing loop, outermost first.
  llvm::SmallVector<unsigned, 2> Loops;
  llvm::SmallVector<Edge, 0> Edges;
  /// What a load or store moves.
  llvm::SmallVector<Field, 1> Fields;
  /// For each index of an address: its scale, or a structure field's offset.
  llvm::SmallVector<std::pair<std::uint64_t, bool>, 1> Scales;
  Builtin Operation;
  const Routine *Callee = nullptr;
  /// Whether attributes or metadata make promises about the values.
  bool HasPromises = false;
};

struct Routine {
  /// In reverse post-order, so that only a backedge leads to an earlier step.
  std::vector<Step> Steps;
  /// The initial registers: arguments first, constants and allocas filled in.
  std::vector<Scalar> Registers;
  unsigned MaxLoopDepth = 0;
  bool IsDecoded = false;
};

class Program {
public:
  Program(const llvm::DataLayout &Layout, Memory &Mem, bool InLockstep)
      : Layout(Layout), Mem(Mem), Constants(Layout, Mem),
        InLockstep(InLockstep) {}

  llvm::Expected<const Routine *> decode(llvm::Function &F);

  const llvm::DataLayout &Layout;
  Memory &Mem;
  ConstantReader Constants;
  /// Whether a warp's lanes meet before each volatile access, and each of their
  /// meetings orders memory.
  const bool InLockstep;

private:
  std::map<const llvm::Function *, Routine> Routines;
};

/// "FILE:LINE" where that is known, and else the instruction's text.
std::string describe(const llvm::Instruction &I);

} // namespace convergent_unroll::check

#endif
