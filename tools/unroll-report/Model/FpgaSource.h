//===- FpgaSource.h - Reports what an FPGA kernel asks for ------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_UNROLL_REPORT_MODEL_FPGASOURCE_H
#define CONVERGENTUNROLL_UNROLL_REPORT_MODEL_FPGASOURCE_H

#include "ConvergentUnroll/Analysis/Source/FpgaDirectives.h"
#include "Report.h"

namespace convergent_unroll::report {

/// The attributes and pragmas of Intel's dialect in one input.
class FpgaSource {
public:
  /// \p Directory is what relative file names start from.
  FpgaSource(const llvm::Module &M, llvm::StringRef Directory);

  /// Whether the input says that it is meant for an FPGA.
  bool usesDialect() const { return !Directives.empty(); }

  /// Gives the loops of \p K their requested intervals, and its channels their
  /// depths.
  void annotate(Kernel &K) const;

  /// One note for each kind of directive that the estimates for \p Kernels do
  /// not take into account.
  std::vector<Note> findUnmodelled(llvm::ArrayRef<Kernel> Kernels) const;

private:
  std::vector<FpgaDirective> Directives;
};

/// The attributes and pragmas that clang says it ignored, in its output \p Log.
std::vector<Note> findIgnoredDirectives(llvm::StringRef Log,
                                        llvm::StringRef Directory);

} // namespace convergent_unroll::report

#endif
