//===- Choice.h - How one loop is to be unrolled ----------------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_TUNING_CHOICE_H
#define CONVERGENTUNROLL_TUNING_CHOICE_H

#include "llvm/ADT/StringRef.h"
#include <cstdint>
#include <optional>
#include <string>

namespace convergent_unroll {

/// What an override or a tuning file says of a loop.
struct LoopChoice {
  /// 0 to unroll completely.
  uint64_t Count = 1;
  bool BatchLoads = true;
};

/// Reads `N` or `full`, with an optional `:nobatch`.
std::optional<LoopChoice> parseChoice(llvm::StringRef Text);
std::string formatChoice(LoopChoice Choice);

} // namespace convergent_unroll

#endif
