//===- Ptxas.h - Assembles PTX and reads what it takes ----------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_TOOLS_COMMON_CLANG_PTXAS_H
#define CONVERGENTUNROLL_TOOLS_COMMON_CLANG_PTXAS_H

#include "Job.h"
#include "llvm/ADT/StringMap.h"

namespace convergent_unroll::tools {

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

/// Assembles the file \p PTX into \p Cubin, with the ptxas, the architecture
/// and the flags of \p J.
llvm::Expected<PtxasResults> assemble(const Job &J, llvm::StringRef PTX,
                                      llvm::StringRef Cubin);

} // namespace convergent_unroll::tools

#endif
