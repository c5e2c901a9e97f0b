//===- Workshop.h - Where new code comes from -------------------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_UNROLL_TUNE_MEASURE_WORKSHOP_H
#define CONVERGENTUNROLL_UNROLL_TUNE_MEASURE_WORKSHOP_H

#include "Assembler.h"

namespace convergent_unroll::tune {

/// Compiles more of a prepared kernel, where clang is at hand.
class CandidateCompiler {
public:
  virtual ~CandidateCompiler() = default;

  /// Those of \p Wanted that compile.
  virtual std::vector<Candidate> compileMore(const PreparedKernel &K,
                                             llvm::ArrayRef<Recipe> Wanted) = 0;
  /// The loops of \p K, with the trip counts that they have under \p Facts.
  virtual std::vector<TunableLoop> findLoops(const PreparedKernel &K,
                                             const LaunchFacts &Facts) = 0;
};

struct Workshop {
  const Prepared &Folder;
  Assembler Ptxas;
  /// May be null.
  CandidateCompiler *Clang = nullptr;

  /// Compiles and assembles those of \p Wanted that \p C lacks.
  void add(Contest &C, llvm::ArrayRef<Recipe> Wanted);
};

} // namespace convergent_unroll::tune

#endif
