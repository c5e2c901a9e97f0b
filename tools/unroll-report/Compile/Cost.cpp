//===- Cost.cpp - Registers, spills, size and occupancy -------------------===//

#include "Cost.h"
#include "ConvergentUnroll/Analysis/Source/Launches.h"
#include "ConvergentUnroll/Target/Occupancy.h"
#include "PluginFlags.h"
#include "common/Clang/Ptxas.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Support/FormatVariadic.h"
#include <set>

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::report;

static Error addCodeSizes(Costs &Result, StringRef Path) {
  auto File = object::ObjectFile::createObjectFile(Path);
  if (!File)
    return File.takeError();
  const auto *ELF = dyn_cast<object::ELFObjectFileBase>(File->getBinary());
  if (!ELF)
    return createStringError("the compiled code is not an ELF object");
  for (const object::ELFSymbolRef Symbol : ELF->symbols()) {
    Expected<StringRef> Name = Symbol.getName();
    if (!Name)
      return Name.takeError();
    if (const auto Found = Result.find(*Name); Found != Result.end())
      Found->second.CodeBytes = Symbol.getSize();
  }
  return Error::success();
}

Expected<Costs> report::measureNVPTX(const Job &J, StringRef Path) {
  Scratch Files;
  const std::string Cubin = Files.create("cubin");
  Expected<PtxasResults> Kernels = assemble(J, Path, Cubin);
  if (!Kernels)
    return Kernels.takeError();

  Costs Result;
  for (const auto &[Symbol, Used] : *Kernels) {
    Cost &C = Result[Symbol];
    C.Registers = Used.Registers;
    C.SharedBytes = Used.SharedBytes;
    C.StackBytes = Used.StackBytes;
    C.SpillBytes = Used.SpillBytes;
    C.Barriers = Used.Barriers;
  }
  if (Error Err = addCodeSizes(Result, Cubin))
    return Err;
  return Result;
}

Expected<Costs> report::measureAMDGPU(const Job &J, StringRef Path,
                                      const Records &All) {
  Costs Result;
  StringSet<> Unresolved;
  for (const std::vector<Record> &Here : make_second_range(All))
    for (const Record &R : Here) {
      if (R.Pass != "kernel-resource-usage")
        continue;
      Cost &C = Result[R.Function];
      C.MaxWarps = getMaxWavesPerSIMD(J.Arch);
      const unsigned Value = R.getNumber(R.Name).value_or(0);
      if (R.Name == "NumVGPR" || R.Name == "NumAGPR")
        C.Registers += Value;
      else if (R.Name == "VGPRSpill")
        C.SpillBytes = 4 * Value;
      else if (R.Name == "ScratchSize")
        C.StackBytes = Value;
      else if (R.Name == "BytesLDS")
        C.SharedBytes = Value;
      else if (R.Name == "Occupancy")
        C.Warps = Value;
      // With an undefined callee the figure is an expression for the linker.
      if (R.Name == "Occupancy" && !Value)
        Unresolved.insert(R.Function);
    }
  for (const StringRef Symbol : Unresolved.keys())
    Result.erase(Symbol);
  if (Error Err = addCodeSizes(Result, Path))
    return Err;
  return Result;
}

std::string report::getFlagsThatKeepLoopsRolled(const Kernel &K) {
  std::set<Location> Changed;
  for (const LoopRow &Loop : K.Loops)
    if (Loop.Applied.Copies > 1 &&
        (Loop.Applied.Copies != Loop.Stock.Copies || !Loop.Batching.empty()))
      Changed.insert(Loop.Where);
  SmallVector<std::string> Flags;
  for (const Location &Where : Changed)
    Flags.push_back(getOverride(K, Where, "1"));
  return join(Flags, " ");
}

static unsigned countWarps(unsigned Threads) {
  return divideCeil(Threads, Multiprocessor::WarpSize);
}

static unsigned getResidentBlocks(const Multiprocessor &SM, unsigned Threads,
                                  const Cost &C) {
  return std::min(SM.getResidentBlocks(Threads, C.Registers, C.SharedBytes),
                  SM.getBlocksByBarriers(C.Barriers));
}

/// A launch bound that gives \p I stock clang's occupancy back. A launch with
/// more threads than the bound fails, so where the block is a guess the bound
/// admits every block that stock clang's code can run. That may not be enough.
static std::optional<std::string> findLaunchBound(const Instance &I,
                                                  const Multiprocessor &SM) {
  const unsigned Bound = I.Block.MostThreads.value_or(I.Stock->LargestBlock);
  const unsigned Blocks = getResidentBlocks(SM, Bound, *I.Stock);
  if (!Blocks)
    return std::nullopt;
  Cost Bounded = *I.Plugin;
  Bounded.Registers =
      Multiprocessor::getRegistersThatFit(Blocks * countWarps(Bound));
  const unsigned Threads = countThreads(I.Block.Shape);
  if (getResidentBlocks(SM, Threads, Bounded) <
      getResidentBlocks(SM, Threads, *I.Stock))
    return std::nullopt;
  return formatv("__launch_bounds__({0}, {1})", Bound, Blocks).str();
}

void report::addOccupancy(Kernel &K, const Target &T) {
  Instance &I = K.Instances.front();
  const unsigned Threads = countThreads(I.Block.Shape);
  const unsigned Permitted =
      T.getMaxBlockThreads().value_or(Multiprocessor::MaxBlockThreads);
  const bool IsNVIDIA = StringRef(K.Arch).starts_with("sm_");
  const std::optional<Multiprocessor> SM = Multiprocessor::get(K.Arch);

  for (std::optional<Cost> *Side : {&I.Stock, &I.Plugin}) {
    if (!*Side)
      continue;
    Cost &C = **Side;
    // AMD's back end spills until the largest permitted block fits.
    C.LargestBlock =
        IsNVIDIA
            ? std::min(Permitted, Multiprocessor::getLargestBlock(C.Registers))
            : Permitted;
    if (!SM)
      continue;
    I.BlockThreads = Threads;
    C.MaxWarps = SM->MaxWarps;
    C.Warps = countWarps(Threads) * getResidentBlocks(*SM, Threads, C);
  }
  if (!I.loses())
    return;

  if (!IsNVIDIA)
    I.Cures.push_back(
        formatv("__attribute__((amdgpu_waves_per_eu({0})))", I.Stock->Warps));
  else if (!I.losesOccupancy())
    I.Cures.push_back(formatv("__launch_bounds__({0})", I.Stock->LargestBlock));
  else if (std::optional<std::string> Bound = findLaunchBound(I, *SM))
    I.Cures.push_back(std::move(*Bound));
  if (std::string Flags = getFlagsThatKeepLoopsRolled(K); !Flags.empty())
    I.Cures.push_back(std::move(Flags));
}
