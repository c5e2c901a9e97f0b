//===- InitiationInterval.cpp - How often an FPGA loop starts -------------===//

#include "InitiationInterval.h"
#include "Channels.h"
#include "ConvergentUnroll/Target/Fpga.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/InstrTypes.h"

using namespace llvm;
using namespace convergent_unroll;

bool convergent_unroll::isSingleWorkItemKernel(const Function &F,
                                               const Target &T) {
  if (!T.isKernel() || !mayTargetFpga(*F.getParent()))
    return false;
  if (auto Required = T.getRequiredBlockSize();
      Required && *Required != std::array{1U, 1U, 1U})
    return false;
  SetVector<const Function *> Called;
  Called.insert(&F);
  for (size_t Next = 0; Next != Called.size(); ++Next)
    for (const Instruction &I : instructions(*Called[Next])) {
      const auto *Call = dyn_cast<CallBase>(&I);
      if (!Call)
        continue;
      std::optional<Operation> Described = T.describe(*Call);
      if (T.getCoordinate(*Call) ||
          (Described && Described->Publishes == Publication::BlockBarrier))
        return false;
      if (const Function *Callee = Call->getCalledFunction())
        Called.insert(Callee);
    }
  return true;
}

std::optional<InitiationInterval> convergent_unroll::estimateInitiationInterval(
    const Loop &L, const std::optional<Recurrence> &Bound,
    ArrayRef<BankGroup> Groups) {
  if (!L.isInnermost())
    return std::nullopt;
  InitiationInterval Interval;
  if (Bound && Bound->Latency > Bound->Distance)
    Interval.FromRecurrence = divideCeil(Bound->Latency, Bound->Distance);
  for (const BankGroup &G : Groups)
    if (G.L == &L)
      Interval.FromBanks = std::max(Interval.FromBanks, G.Cycles);
  Interval.FromChannels = std::max(countBusiestChannel(L), 1U);
  return Interval;
}
