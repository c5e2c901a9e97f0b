//===- PtxasLog.h - What ptxas says a kernel takes --------------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_COST_BACKEND_PTXASLOG_H
#define CONVERGENTUNROLL_COST_BACKEND_PTXASLOG_H

#include "llvm/ADT/StringMap.h"

namespace convergent_unroll {

struct PtxasResult {
  unsigned Registers = 0;
  unsigned SharedBytes = 0;
  unsigned StackBytes = 0;
  unsigned SpillBytes = 0;
  unsigned Barriers = 0;
};

/// By the kernels' symbols.
using PtxasResults = llvm::StringMap<PtxasResult>;

/// Reads what `ptxas -v` prints.
PtxasResults parsePtxasLog(llvm::StringRef Log);

} // namespace convergent_unroll

#endif
