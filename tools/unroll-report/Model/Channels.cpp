//===- Channels.cpp - Reads and writes of an FPGA's channels --------------===//

#include "Channels.h"
#include "ConvergentUnroll/Target/Builtins.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/InstrTypes.h"

using namespace llvm;
using namespace convergent_unroll;

std::optional<ChannelOperation>
convergent_unroll::getChannelOperation(const Instruction &I) {
  const auto *Call = dyn_cast<CallBase>(&I);
  if (!Call)
    return std::nullopt;
  StringRef Name = getBuiltinName(*Call);
  const bool Writes = Name.consume_front("write_channel_");
  if (!Writes && !Name.consume_front("read_channel_"))
    return std::nullopt;
  const bool Blocks = !Name.consume_front("nb_");
  // A structure is returned through a first argument.
  const unsigned Channel = Call->hasStructRetAttr() ? 1 : 0;
  if (Name != "intel" || Channel >= Call->arg_size() ||
      !Call->getArgOperand(Channel)->getType()->isPointerTy())
    return std::nullopt;
  return ChannelOperation{Call->getArgOperand(Channel), Writes, Blocks};
}

unsigned convergent_unroll::countBusiestChannel(const Loop &L) {
  using ChannelEnd = std::pair<const Value *, unsigned>;
  using Counts = SmallDenseMap<ChannelEnd, unsigned, 2>;
  DenseMap<const BasicBlock *, Counts> AtEnd;
  unsigned Busiest = 0;
  // The blocks of a loop are in reverse post-order.
  for (const BasicBlock *BB : L.blocks()) {
    Counts SoFar;
    for (const BasicBlock *Before : predecessors(BB))
      for (const auto &[End, Count] : AtEnd.lookup(Before))
        SoFar[End] = std::max(SoFar.lookup(End), Count);
    for (const Instruction &I : *BB)
      if (std::optional<ChannelOperation> Op = getChannelOperation(I))
        Busiest = std::max(Busiest, ++SoFar[{Op->Channel, Op->Writes}]);
    AtEnd[BB] = std::move(SoFar);
  }
  return Busiest;
}
