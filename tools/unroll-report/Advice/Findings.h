//===- Findings.h - The report's sentences ----------------------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_UNROLL_REPORT_ADVICE_FINDINGS_H
#define CONVERGENTUNROLL_UNROLL_REPORT_ADVICE_FINDINGS_H

#include "unroll-report/Model/Report.h"

namespace convergent_unroll::report {

enum class Severity : std::uint8_t {
  /// Nothing to mend; only the verbose report has it.
  Detail,
  /// A pragma that was honoured, or an estimate that is as good as it gets.
  Success,
  /// A limit that may be worth lifting.
  Remark,
  Warning,
};

struct Finding {
  Severity Level = Severity::Remark;
  Location Where;
  std::string Text;
  std::vector<Note> Notes;
  /// The access that the finding is about, if any.
  const AccessRow *Access = nullptr;
};

/// What there is to say of a kernel's rows and losses, in source order.
std::vector<Finding> getFindings(const Kernel &K);

/// "sm_80, 3 instances, block of 256x1x1 as launched, nvidia memory model".
std::string describeSetting(const Kernel &K);
/// " [in scan<4> and 2 more]", or nothing if those are all the instances.
std::string describeInstances(const Kernel &K,
                              llvm::ArrayRef<unsigned> Indices);
/// "4 sectors a request under a thread-dependent branch".
std::string describeTransactions(const AccessRow &Access,
                                 const MemoryModel &Model);

/// "needs 69 registers instead of 55, which lowers its occupancy from ...".
std::string describeLoss(const Instance &I);

/// One figure of a cost; a side is empty if it is not known.
struct Figure {
  llvm::StringRef Name;
  std::string Stock;
  std::string Plugin;
  bool IsLoss = false;
};
std::vector<Figure> getFigures(const Instance &I);

/// The instances of \p K that have a cost, in groups whose figures agree. Those
/// that lose, spill or use the stack come first.
std::vector<std::vector<unsigned>> groupByCost(const Kernel &K);
/// "registers 18 to 71 (nvcc: 20 to 64); spills in 3 instances". One instance
/// at least must have a cost.
std::string describeCostRange(const Kernel &K);
bool hasCostProblem(const Instance &I);

llvm::StringRef getName(AccessKind Kind);
/// "global" or "shared".
llvm::StringRef getSpaceName(MemorySpace Space);
/// "1 loop", "2 loops".
std::string pluralize(size_t Count, llvm::StringRef Noun);

} // namespace convergent_unroll::report

#endif
