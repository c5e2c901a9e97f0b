//===- Settings.h - What the command line decides ---------------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_PLAN_SETTINGS_H
#define CONVERGENTUNROLL_PLAN_SETTINGS_H

#include "ConvergentUnroll/Analysis/Threads/OperationInfo.h"
#include "ConvergentUnroll/Cost/BackEnd/Flags.h"
#include "ConvergentUnroll/Plan/LoopMetadata.h"
#include "ConvergentUnroll/Plan/Requests.h"
#include "ConvergentUnroll/Tuning/Expectation.h"

namespace convergent_unroll {

/// The options of the passes. Each pass has a copy that it never changes.
struct Settings {
  /// In instructions, for one loop nest.
  uint64_t MaxSize;
  bool BatchLoads;
  bool Automatic;
  bool ListLoops;
  bool ChoosesCaps;
  bool ChecksLaunches;
  BackEndFlags BackEnd;
  std::vector<Expectation> Expectations;
  unsigned OptLevel = 3;

  bool batchesLoadsIn(const llvm::Function &F) const {
    return BatchLoads && Target::isDevice(*F.getParent());
  }
};

/// The options, and the analyses of one module that every decision draws on.
struct ModuleContext {
  const Settings &Options;
  Requests &Asked;
  OperationInfo &Ops;
};

} // namespace convergent_unroll

#endif
