//===- Ptxas.h - Assembles PTX and reads what it takes ----------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_TOOLS_COMMON_CLANG_PTXAS_H
#define CONVERGENTUNROLL_TOOLS_COMMON_CLANG_PTXAS_H

#include "ConvergentUnroll/Cost/BackEnd/PtxasLog.h"
#include "Job.h"

namespace convergent_unroll::tools {

/// Assembles the file \p PTX into \p Cubin, with the ptxas, the architecture
/// and the flags of \p J.
llvm::Expected<PtxasResults> assemble(const Job &J, llvm::StringRef PTX,
                                      llvm::StringRef Cubin);

} // namespace convergent_unroll::tools

#endif
