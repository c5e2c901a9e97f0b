//===- Workshop.h - Where new code comes from -------------------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_UNROLL_TUNE_MEASURE_WORKSHOP_H
#define CONVERGENTUNROLL_UNROLL_TUNE_MEASURE_WORKSHOP_H

#include "Assembler.h"

namespace convergent_unroll::tune {

/// Gives further candidates of a kernel their code, where clang is at hand.
using CandidateCompiler = std::function<std::vector<Candidate>(
    const PreparedKernel &, llvm::ArrayRef<Candidate>)>;

struct Workshop {
  const Prepared &Folder;
  Assembler Ptxas;
  /// May be empty.
  CandidateCompiler Compile;
};

} // namespace convergent_unroll::tune

#endif
