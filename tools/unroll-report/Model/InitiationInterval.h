//===- InitiationInterval.h - How often an FPGA loop starts -----*- C++ -*-===//

#ifndef CONVERGENTUNROLL_UNROLL_REPORT_MODEL_INITIATIONINTERVAL_H
#define CONVERGENTUNROLL_UNROLL_REPORT_MODEL_INITIATIONINTERVAL_H

#include "LocalBanks.h"
#include "Recurrences.h"

namespace convergent_unroll {

/// Whether \p F is a SPIR or SPIR-V kernel that never asks which work-item it
/// is, which an FPGA compiler turns into pipelined loops.
bool isSingleWorkItemKernel(const llvm::Function &F, const Target &T);

/// An estimate of the cycles between the starts of two iterations.
struct InitiationInterval {
  unsigned FromRecurrence = 1;
  unsigned FromBanks = 1;
  unsigned FromChannels = 1;

  unsigned getCycles() const {
    return std::max({FromRecurrence, FromBanks, FromChannels});
  }
};

/// \p Groups are those of the whole kernel. Gives nothing for a loop that
/// contains another, since the inner loop's trip count then decides.
std::optional<InitiationInterval>
estimateInitiationInterval(const llvm::Loop &L,
                           const std::optional<Recurrence> &Bound,
                           llvm::ArrayRef<BankGroup> Groups);

} // namespace convergent_unroll

#endif
