//===- Occupancy.h - How many threads fit on a multiprocessor ---*- C++ -*-===//

#ifndef CONVERGENTUNROLL_TARGET_OCCUPANCY_H
#define CONVERGENTUNROLL_TARGET_OCCUPANCY_H

#include "llvm/ADT/StringRef.h"
#include <optional>

namespace convergent_unroll {

/// The limits of one NVIDIA multiprocessor.
struct Multiprocessor {
  static constexpr unsigned WarpSize = 32;
  static constexpr unsigned MaxBlockThreads = 1024;

  /// Ten times the compute capability.
  unsigned Capability;
  unsigned MaxWarps;
  unsigned MaxBlocks;
  unsigned SharedKiB;

  /// The capability of an architecture such as "sm_90a"; 0 for any other name.
  static unsigned getCapability(llvm::StringRef Arch);
  /// The limits of an architecture, if they are known.
  static std::optional<Multiprocessor> get(llvm::StringRef Arch);

  /// The most registers that a thread can have with \p Warps resident.
  static unsigned getRegistersThatFit(unsigned Warps);
  /// The warps that are resident on \p Arch if each thread needs \p Registers.
  static unsigned getResidentWarps(llvm::StringRef Arch, unsigned Registers);

  /// The most threads in a block if each needs \p Registers.
  static unsigned getLargestBlock(unsigned Registers);
  /// The blocks that are resident at once; 0 if such a block cannot launch.
  unsigned getResidentBlocks(unsigned BlockThreads, unsigned Registers,
                             unsigned SharedBytes) const;
  /// The most blocks that are resident if each uses this many named barriers.
  unsigned getBlocksByBarriers(unsigned Barriers) const;
};

/// The waves that one SIMD of an AMD architecture such as "gfx90a" can hold.
unsigned getMaxWavesPerSIMD(llvm::StringRef Arch);

} // namespace convergent_unroll

#endif
