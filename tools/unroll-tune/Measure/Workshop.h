//===- Workshop.h - Where new code comes from -------------------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_UNROLL_TUNE_MEASURE_WORKSHOP_H
#define CONVERGENTUNROLL_UNROLL_TUNE_MEASURE_WORKSHOP_H

#include "Assembler.h"

namespace convergent_unroll::tune {

/// Gives further candidates of a kernel their code, where clang is at hand.
using CandidateCompiler = std::function<std::vector<Candidate>(
    const PreparedKernel &, llvm::ArrayRef<Recipe>)>;

struct Workshop {
  const Prepared &Folder;
  Assembler Ptxas;
  /// May be empty.
  CandidateCompiler Compile;

  /// Compiles and assembles those of \p Wanted that \p C lacks.
  void add(Contest &C, llvm::ArrayRef<Recipe> Wanted) {
    std::vector<Recipe> Missing;
    for (const Recipe &R : Wanted)
      if (!C.findCandidate(R) && !llvm::is_contained(C.LeftOut, R) &&
          !llvm::is_contained(Missing, R))
        Missing.push_back(R);
    for (const Candidate &New : Compile(C.Kernel, Missing))
      C.add(C.Kernel.Candidates.emplace_back(New));
    for (const Recipe &R : Missing)
      if (!C.findCandidate(R))
        C.LeftOut.push_back(R);
    Ptxas.assemble(C);
  }
};

} // namespace convergent_unroll::tune

#endif
