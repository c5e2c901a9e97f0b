//===- Run.cpp - Runs one launch of a kernel ------------------------------===//

#include "Run.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace convergent_unroll::check {

constexpr unsigned MaxBlockThreads = 1024;
constexpr unsigned MaxBlocks = 1024;

/// Lays out the shape as hsa_kernel_dispatch_packet_t and the hidden arguments
/// of code object version 5 have it.
static Error describeLaunchToAMDGPU(Machine &Host) {
  Memory &Mem = Host.Code.Mem;
  if (Error E = Mem.allocate("the dispatch packet", Space::Constant, 64)
                    .moveInto(Host.DispatchPacket))
    return E;
  if (Error E = Mem.allocate("the hidden arguments", Space::Constant, 256)
                    .moveInto(Host.ImplicitArguments))
    return E;
  Contents &Packet = Mem.find(Host.DispatchPacket)->Data;
  Contents &Hidden = Mem.find(Host.ImplicitArguments)->Data;
  for (const std::size_t D : seq(Host.Block.size())) {
    const APInt Blocks(32, Host.Grid[D]);
    const APInt Threads(16, Host.Block[D]);
    Packet.write(4 + 2 * D, {Threads});
    Packet.write(12 + 4 * D, {Blocks * Host.Block[D]});
    Hidden.write(4 * D, {Blocks});
    Hidden.write(12 + 2 * D, {Threads});
    Hidden.write(18 + 2 * D, {APInt(16, 0)});
  }
  return Error::success();
}

Expected<Outcome> run(Module &M, const Launch &What, std::uint64_t MaxSteps) {
  Function *Kernel = M.getFunction(What.Kernel);
  if (!Kernel || Kernel->isDeclaration())
    return cannotRun("no such kernel in " + M.getModuleIdentifier());

  Memory Mem;
  Program Code(M.getDataLayout(), Mem, What.InLockstep);
  Machine Host{Code, {}, {}, getWarpSize(*Kernel), MaxSteps};
  if (Error E = parseShape(What.Block, MaxBlockThreads).moveInto(Host.Block))
    return E;
  if (Error E = parseShape(What.Grid, MaxBlocks).moveInto(Host.Grid))
    return E;
  // Buffers come first, so that they have the same addresses in both modules.
  Expected<std::vector<Scalar>> Arguments =
      bindArguments(*Kernel, What.Arguments, Mem);
  if (!Arguments)
    return Arguments.takeError();
  if (Error E = describeLaunchToAMDGPU(Host))
    return E;
  for (const GlobalVariable &G : M.globals())
    if (G.hasExternalLinkage() && G.hasInitializer() && !G.isConstant())
      if (Error E = Code.Constants.getAddress(G).takeError())
        return E;
  Expected<const Routine *> Entry = Code.decode(*Kernel);
  if (!Entry)
    return Entry.takeError();

  Outcome Result;
  for (const unsigned Block : seq(getVolume(Host.Grid)))
    if (Error E = runBlock(Host, **Entry, *Arguments, Block)
                      .moveInto(Result.Traces.emplace_back()))
      return E;
  Result.Globals = Mem.takeGlobalObjects();
  return Result;
}

} // namespace convergent_unroll::check
