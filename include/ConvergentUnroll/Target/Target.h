//===- Target.h - What the analyses need to know of a target ----*- C++ -*-===//

#ifndef CONVERGENTUNROLL_TARGET_TARGET_H
#define CONVERGENTUNROLL_TARGET_TARGET_H

#include "ConvergentUnroll/Target/Operation.h"
#include <array>
#include <climits>
#include <memory>
#include <optional>
#include <string>

namespace llvm {
class CallBase;
class Function;
class IRBuilderBase;
class Module;
class Value;
} // namespace llvm

namespace convergent_unroll {

enum class MemorySpace : std::uint8_t {
  /// Could be any of the others.
  Generic,
  Global,
  /// Unchanged while a kernel runs: constant banks and kernel parameters.
  Constant,
  Shared,
  Private,
};

/// A call that reads one of the launch's coordinates.
struct Coordinate {
  enum Kind : std::uint8_t {
    /// The thread's index in its block.
    ThreadIndex,
    /// ThreadIndex plus a value common to the block.
    GlobalIndex,
    /// The thread's lane in its warp.
    LaneIndex,
    BlockIndex,
    BlockSize,
    /// The number of blocks.
    GridSize,
    /// The number of threads in the grid.
    GlobalSize,
  };
  Kind What;
  /// 0, 1 or 2 for x, y or z.
  unsigned Dimension = 0;
};

/// Whether ptxas itself supplies the function \p Name, with no link.
bool isProvidedByPtxas(llvm::StringRef Name);

/// The target of one function; the architecture can differ within a module.
class Target {
public:
  static std::unique_ptr<Target> create(const llvm::Function &F);
  /// Whether \p M is compiled for a GPU or an FPGA.
  static bool isDevice(const llvm::Module &M);

  /// Clang 22 emits an OpenCL kernel's body as a function of its own, which the
  /// kernel calls or inlines. Gives that kernel, or null if \p F is no such
  /// body.
  static const llvm::Function *getKernelOfBody(const llvm::Function &F);

  virtual ~Target() = default;

  /// Whether the function is launched, so that all threads get its arguments.
  virtual bool isKernel() const = 0;
  virtual MemorySpace getMemorySpace(unsigned AddressSpace) const = 0;

  /// Describes an intrinsic, inline asm or built-in of this target. Gives
  /// nothing for any other call, whose attributes or body must speak for it.
  virtual std::optional<Operation>
  describe(const llvm::CallBase &Call) const = 0;
  virtual std::optional<Coordinate>
  getCoordinate(const llvm::CallBase &Call) const = 0;

  /// Whether \p Call never returns, although LLVM does not know it.
  virtual bool endsThread(const llvm::CallBase & /*Call*/) const {
    return false;
  }
  /// A label or declaration that keeps the statements \p Asm from being copied.
  virtual std::optional<std::string>
  findFixedAsmName(llvm::StringRef /*Asm*/) const {
    return std::nullopt;
  }

  /// The lanes in a warp, if warps are known to be made of that many threads
  /// with consecutive linear indices, x varying fastest.
  virtual std::optional<unsigned> getWarpSize() const = 0;
  /// The block shape that every launch must have.
  virtual std::optional<std::array<unsigned, 3>>
  getRequiredBlockSize() const = 0;
  /// The most threads that a block can have, given the launch bounds.
  virtual std::optional<unsigned> getMaxBlockThreads() const = 0;
  /// The 32-bit registers that a thread can use while the largest permitted
  /// block, and the blocks that the launch bounds ask for, still fit.
  virtual std::optional<unsigned> getRegisterBudget() const = 0;

  /// Whether a global access needs its whole address in a thread's registers,
  /// and has no base that the warp shares.
  virtual bool addressesByPointer() const { return false; }

  /// Whether the automatic mode's cost model has been timed on this kind of
  /// device. Elsewhere it makes only its most cautious choices.
  virtual bool hasMeasuredCostModel() const { return false; }

  /// Emits an i32 read of ThreadIndex, BlockSize or GridSize, or gives null if
  /// the target cannot add one to the function.
  virtual llvm::Value *emitCoordinate(llvm::IRBuilderBase &Builder,
                                      Coordinate Which) const = 0;
  /// Emits a use of \p V that costs nothing, if the back end needs and has one.
  virtual void emitUse(llvm::IRBuilderBase & /*Builder*/,
                       llvm::Value * /*V*/) const {}
  /// Emits a copy of the integer \p V, which is the same in all threads, that
  /// neither the optimiser nor the back end sees through.
  virtual llvm::Value *emitOpaqueCopy(llvm::IRBuilderBase &Builder,
                                      llvm::Value *V) const = 0;

  /// Whether the active lanes are defined, so that they can take a vote.
  virtual bool hasActiveLaneVote() const = 0;
  /// Emits an i1 that tells whether \p Condition holds in all active lanes.
  virtual llvm::Value *emitAllActiveLanes(llvm::IRBuilderBase &Builder,
                                          llvm::Value *Condition) const = 0;

  /// The most registers that let as many threads be resident as \p Registers
  /// do.
  virtual unsigned getRegistersAtSameOccupancy(unsigned /*Registers*/) const {
    return UINT_MAX;
  }

  /// Whether the source says how large a block can be, or how many must fit.
  virtual bool hasLaunchBounds() const { return false; }

  /// The resident warps that the largest block of any kernel needs, if the back
  /// end is free to use so many registers that they do not fit. Otherwise 0.
  virtual unsigned getWarpsAtRisk() const { return 0; }

  /// The most registers that a thread can have with \p Warps resident.
  virtual unsigned getRegistersThatFit(unsigned /*Warps*/) const {
    return UINT_MAX;
  }

  /// Whether ptxas, and not LLVM, gives the kernel its registers.
  virtual bool needsPtxas() const { return false; }

  virtual std::optional<unsigned> getRegisterCap() const {
    return std::nullopt;
  }

  /// Whether the back end can be told how many registers to use.
  virtual bool canCapRegisters() const { return false; }

  /// Holds the back end to \p Registers a thread in \p Kernel, the function of
  /// this target. Gives false if it cannot be told, or keeps to that already.
  virtual bool capRegisters(llvm::Function & /*Kernel*/,
                            unsigned /*Registers*/) const {
    return false;
  }

  /// Whether pointers of this type can lead to any of the memory spaces. An
  /// address space that the plugin does not know is Generic, but not flat.
  virtual bool isFlat(unsigned AddressSpace) const { return AddressSpace == 0; }
};

} // namespace convergent_unroll

#endif
