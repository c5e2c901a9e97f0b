//===- UnrollRequest.h - What is asked of a loop ----------------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_PLAN_UNROLLREQUEST_H
#define CONVERGENTUNROLL_PLAN_UNROLLREQUEST_H

#include "llvm/ADT/StringRef.h"
#include <optional>
#include <string>

namespace convergent_unroll {

struct UnrollRequest {
  enum Kind : std::uint8_t {
    /// `#pragma unroll N`, or a count from elsewhere.
    Counted,
    /// A bare `#pragma unroll`.
    Bare,
    /// `#pragma clang loop unroll(full)`.
    Full,
    /// A count that is not a positive integer.
    Malformed,
  };
  enum Origin : std::uint8_t { Pragma, CommandLine, Tuning, CostModel };

  Kind What;
  uint64_t Count = 0;
  bool BatchLoads = true;
  Origin From = Pragma;

  /// The count, "auto", "full" or "malformed".
  std::string str() const;
};

/// Reads `N` or `full`, with an optional `:nobatch`, as overrides and tuning
/// files write a request.
std::optional<UnrollRequest> parseChoice(llvm::StringRef Text);
std::string formatChoice(UnrollRequest Request);

} // namespace convergent_unroll

#endif
