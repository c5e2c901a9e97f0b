//===- Occupancy.cpp - How many threads fit on a multiprocessor -----------===//
//
// NVIDIA's limits are those of the CUDA C++ Programming Guide, and the rounding
// is that of the toolkit's occupancy calculator. AMD's are those of LLVM's back
// end.
//
//===----------------------------------------------------------------------===//

#include "ConvergentUnroll/Target/Occupancy.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/MathExtras.h"
#include <algorithm>

using namespace llvm;
using namespace convergent_unroll;

// Capability, warps, blocks, KiB of shared memory.
static constexpr Multiprocessor Multiprocessors[] = {
    {70, 64, 32, 96},   {72, 64, 32, 96},   {75, 32, 16, 64},
    {80, 64, 32, 164},  {86, 48, 16, 100},  {87, 48, 16, 164},
    {88, 48, 16, 100},  {89, 48, 24, 100},  {90, 64, 32, 228},
    {100, 64, 32, 228}, {101, 48, 24, 228}, {103, 64, 32, 228},
    {110, 48, 24, 228}, {120, 48, 24, 100}, {121, 48, 24, 100},
};

unsigned Multiprocessor::getCapability(StringRef Arch) {
  unsigned Capability = 0;
  if (!Arch.consume_front("sm_") || Arch.consumeInteger(10, Capability))
    return 0;
  return Capability;
}

std::optional<Multiprocessor> Multiprocessor::get(StringRef Arch) {
  const unsigned Capability = getCapability(Arch);
  for (const Multiprocessor &SM : Multiprocessors)
    if (SM.Capability == Capability)
      return SM;
  return std::nullopt;
}

// A warp takes its registers, a granule at a time, from one of the files.
static constexpr unsigned Files = 4;
static constexpr unsigned RegistersPerLane = 512;
static constexpr unsigned Granule = 8;

static unsigned getWarpsThatFit(unsigned Registers) {
  return Files * (RegistersPerLane / alignTo(std::max(Registers, 1U), Granule));
}

unsigned Multiprocessor::getRegistersThatFit(unsigned Warps) {
  return alignDown(RegistersPerLane / divideCeil(Warps, Files), Granule);
}

unsigned Multiprocessor::getResidentWarps(StringRef Arch, unsigned Registers) {
  std::optional<Multiprocessor> SM = get(Arch);
  return std::min(SM ? SM->MaxWarps : 64, getWarpsThatFit(Registers));
}

unsigned Multiprocessor::getLargestBlock(unsigned Registers) {
  return std::min(MaxBlockThreads, getWarpsThatFit(Registers) * WarpSize);
}

unsigned Multiprocessor::getResidentBlocks(unsigned BlockThreads,
                                           unsigned Registers,
                                           unsigned SharedBytes) const {
  if (BlockThreads > getLargestBlock(Registers))
    return 0;
  const unsigned Warps = std::min(MaxWarps, getWarpsThatFit(Registers));
  const unsigned Blocks =
      std::min<unsigned>(MaxBlocks, Warps / divideCeil(BlockThreads, WarpSize));
  // From 8.0 on, the system keeps 1 KiB for each block.
  const unsigned Shared = Capability >= 80 ? alignTo(SharedBytes + 1024, 128)
                                           : alignTo(SharedBytes, 256);
  return Shared ? std::min(Blocks, SharedKiB * 1024 / Shared) : Blocks;
}

unsigned Multiprocessor::getBlocksByBarriers(unsigned Barriers) const {
  if (Capability < 90 || Barriers == 0)
    return MaxBlocks;
  // The large multiprocessors have two barriers for each possible block.
  const unsigned Available = MaxWarps == 64 ? 2 * MaxBlocks : MaxBlocks;
  return std::min(MaxBlocks, Available / Barriers);
}

unsigned convergent_unroll::getMaxWavesPerSIMD(StringRef Arch) {
  return StringSwitch<unsigned>(Arch)
      .StartsWith("gfx90a", 8)
      .StartsWith("gfx94", 8)
      .StartsWith("gfx95", 8)
      .StartsWith("gfx9-4", 8)
      .StartsWith("gfx101", 20)
      .StartsWith("gfx10-1", 20)
      .StartsWith("gfx1", 16)
      .Default(10);
}
