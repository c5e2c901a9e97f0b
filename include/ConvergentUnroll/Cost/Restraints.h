//===- Restraints.h - What is given up to keep a launch ---------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_COST_RESTRAINTS_H
#define CONVERGENTUNROLL_COST_RESTRAINTS_H

#include "llvm/ADT/StringMap.h"
#include <optional>

namespace convergent_unroll {

/// Each gives up all that those before it do.
enum class Restraint : std::uint8_t {
  None,
  /// The automatic mode chooses no counts.
  NoChoices,
  /// Only what a pragma demands is done, and no load moves.
  NothingOptional,
  /// The same, because the back end cannot be asked what more would cost.
  Unchecked,
  /// No loop is unrolled.
  Rolled,
};

struct FunctionRestraint {
  Restraint Level = Restraint::None;
  /// Replaces the register cap that the planner would choose; 0 for none.
  std::optional<unsigned> Cap;
};

/// By the functions' names, which are the same in a copy of the module.
using Restraints = llvm::StringMap<FunctionRestraint>;

} // namespace convergent_unroll

#endif
