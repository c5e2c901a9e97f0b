//===- Run.h - Runs one launch of a kernel ----------------------*- C++ -*-===//

#ifndef UNROLL_CHECK_RUN_H
#define UNROLL_CHECK_RUN_H

#include "Scheduler.h"

namespace convergent_unroll::check {

/// All that can be seen of a launch.
struct Outcome {
  /// Buffers and the variables that the host can read.
  std::vector<Object> Globals;
  /// By block and thread.
  std::vector<std::vector<Trace>> Traces;
};

llvm::Expected<Outcome> run(llvm::Module &M, const Launch &What,
                            std::uint64_t MaxSteps);

} // namespace convergent_unroll::check

#endif
