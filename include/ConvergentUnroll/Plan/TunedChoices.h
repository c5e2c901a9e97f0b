//===- TunedChoices.h - What a tuning file says of a module -----*- C++ -*-===//

#ifndef CONVERGENTUNROLL_PLAN_TUNEDCHOICES_H
#define CONVERGENTUNROLL_PLAN_TUNEDCHOICES_H

#include "ConvergentUnroll/Tuning/TuningFile.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Module.h"
#include <map>
#include <set>

namespace convergent_unroll {

/// By the loops' keys.
using LoopChoices = llvm::StringMap<LoopChoice>;

struct TunedChoices {
  /// By the kernels' names. Each choice is for that kernel alone.
  std::map<std::string, LoopChoices> ByKernel;
  /// Choices of format 1 that belong to no kernel, and so reach every one.
  LoopChoices Loops;
  /// By the kernels' names; 0 for no cap.
  llvm::StringMap<unsigned> RegisterCaps;
  /// The versions that kernels get. Each names its kernel's symbol.
  std::vector<Expectation> Expectations;
  /// The functions that have changed since they were tuned.
  std::set<std::string> Outdated;
  /// The kernels that were measured with options which the plugin cannot set.
  std::set<std::string> OnlyForLauncher;
};

/// The entries of \p Tuning that apply to \p M, which must be as the front end
/// wrote it.
TunedChoices selectChoices(const TuningFile &Tuning, llvm::Module &M);

/// Binds \p Choice to \p L. It stays with the loop through inlining.
void setTunedChoice(llvm::Loop &L, LoopChoice Choice);
std::optional<LoopChoice> getTunedChoice(const llvm::Loop &L);

} // namespace convergent_unroll

#endif
