//===- UnrollRequest.h - What is asked of a loop ----------------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_PLAN_UNROLLREQUEST_H
#define CONVERGENTUNROLL_PLAN_UNROLLREQUEST_H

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
  std::string str() const {
    if (What == Counted)
      return std::to_string(Count);
    return What == Bare ? "auto" : What == Full ? "full" : "malformed";
  }
};

} // namespace convergent_unroll

#endif
