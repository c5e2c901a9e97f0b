//===- Advice.h - What to try next ------------------------------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_UNROLL_REPORT_ADVICE_ADVICE_H
#define CONVERGENTUNROLL_UNROLL_REPORT_ADVICE_ADVICE_H

#include "ConvergentUnroll/Tuning/Expectation.h"
#include "ConvergentUnroll/Tuning/TuningFile.h"
#include "unroll-report/Compile/Loops.h"
#include "unroll-report/Compile/PluginFlags.h"

namespace convergent_unroll::report {

// Each of these adds suggestions to a kernel that has one instance.

/// For the arrays that \p F, which is optimised, keeps on the stack.
void adviseOnStackArrays(llvm::Function &F, const Target &T,
                         llvm::FunctionAnalysisManager &FAM,
                         const Locator &Places, const SourceLoops &Source,
                         Kernel &K);
/// For the arguments of \p F that may overlap where that slows a loop.
void adviseOnAliasing(llvm::Function &F, const Target &T,
                      llvm::FunctionAnalysisManager &FAM, const Locator &Places,
                      Kernel &K);
/// For what the rows and the cost of \p K show.
void adviseOnFindings(Kernel &K);

/// Finds the loops of \p F, which is optimised, that gain from few copies or
/// none, whatever the automatic mode would choose.
void limitUsefulCopies(llvm::Function &F, const Target &T,
                       llvm::FunctionAnalysisManager &FAM,
                       const Locator &Places, Kernel &K);
/// Whether \p K has a loop that the automatic mode would look at.
bool hasLoopWithoutPragma(const Kernel &K);
/// For the loops that the automatic mode unrolls, by the records of its
/// \p Choices.
void adviseOnUnrolling(const Records &Choices,
                       llvm::MutableArrayRef<Kernel> Kernels);

/// That the arrays of \p Kernel are aligned to 16 bytes and, if \p WithRows,
/// that the arguments which it multiplies by are multiples of 4.
Expectation expectAlignment(const llvm::Function &Kernel, bool WithRows);
/// A kernel's 128-bit accesses, other than to the stack.
struct WideAccesses {
  static constexpr unsigned Bytes = 16;
  unsigned InLoops = 0;
  unsigned OutsideLoops = 0;
  /// What one round of each loop moves, in accesses of any width.
  uint64_t BytesInLoops = 0;
};
/// The wide accesses that a specialised kernel has more than the general one,
/// or 0 if they lie where it spends little of its time.
unsigned countUsefulGain(const WideAccesses &General,
                         const WideAccesses &Special);
/// For an expectation under which \p K has \p Gained more 128-bit accesses.
void adviseOnExpectation(const Expectation &Expected, unsigned Gained,
                         Kernel &K);

/// The tuning file that the user gave.
struct Tuning {
  std::string Path;
  TuningFile Contents;
  /// Whether the compile uses it already.
  bool IsApplied = false;
};
/// For what unroll-tune measured, which replaces the model's advice on loops.
void adviseFromTuning(const Tuning &Tuned, Kernel &K);
/// "measured on an H100: 154 us by default, 96 us tuned (1.60x)".
std::string describeTimes(const Measurements &Times);

/// A suggestion of the whole report.
struct RankedSuggestion {
  const Suggestion *What;
  const Kernel *In;
  /// The other kernels, or architectures, that get the same.
  unsigned Others = 0;
};
/// The most promising comes first.
std::vector<RankedSuggestion> rankSuggestions(const Report &R);
/// "scan<4> and 2 more instances", "scan and 3 more kernels".
std::string describeKernels(const RankedSuggestion &Entry);

/// As the JSON has it: "unroll", "stack-array".
llvm::StringRef getName(SuggestionKind Kind);

} // namespace convergent_unroll::report

#endif
