//===- Analyze.h - From a job to its report ---------------------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_UNROLL_REPORT_ANALYZE_H
#define CONVERGENTUNROLL_UNROLL_REPORT_ANALYZE_H

#include "unroll-report/Advice/Advice.h"
#include "unroll-report/Compile/Compile.h"
#include "unroll-report/Model/Report.h"

namespace convergent_unroll::report {

struct Settings {
  Toolchain Tools;
  /// The value of --block.
  std::optional<BlockShape> Block;
  /// Null for the model of the target.
  const MemoryModel *Model = nullptr;
  /// Whether NDRange kernels get the FPGA's estimates, whatever their source.
  bool IsForFpga = false;
  bool WithNvcc = false;
  std::optional<Tuning> Tuned;
  std::chrono::seconds StockPatience{};
};

/// Compiles \p J and reports each of its kernels, with templates folded.
llvm::Expected<Report> analyze(Job J, const Settings &S);

/// Makes one kernel of a template's instances, and one row of rows that agree.
std::vector<Kernel> fold(std::vector<Kernel> Instances);

} // namespace convergent_unroll::report

#endif
