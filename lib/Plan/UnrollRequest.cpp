//===- UnrollRequest.cpp - What is asked of a loop ------------------------===//

#include "ConvergentUnroll/Plan/UnrollRequest.h"

using namespace llvm;
using namespace convergent_unroll;

static constexpr StringLiteral NoBatchSuffix = ":nobatch";

std::string UnrollRequest::str() const {
  if (What == Counted)
    return std::to_string(Count);
  return What == Bare ? "auto" : What == Full ? "full" : "malformed";
}

std::optional<UnrollRequest> convergent_unroll::parseChoice(StringRef Text) {
  UnrollRequest Request{UnrollRequest::Counted};
  Request.BatchLoads = !Text.consume_back(NoBatchSuffix);
  if (Text == "full")
    Request.What = UnrollRequest::Full;
  else if (Text.getAsInteger(10, Request.Count) || Request.Count == 0)
    return std::nullopt;
  return Request;
}

std::string convergent_unroll::formatChoice(UnrollRequest Request) {
  return Request.str() + (Request.BatchLoads ? "" : NoBatchSuffix.str());
}
