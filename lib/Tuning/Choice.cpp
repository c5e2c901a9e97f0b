//===- Choice.cpp - How one loop is to be unrolled ------------------------===//

#include "ConvergentUnroll/Tuning/Choice.h"

using namespace llvm;
using namespace convergent_unroll;

static constexpr StringLiteral NoBatchSuffix = ":nobatch";

std::optional<LoopChoice> convergent_unroll::parseChoice(StringRef Text) {
  LoopChoice Choice{/*Count=*/0, !Text.consume_back(NoBatchSuffix)};
  if (Text != "full" && (Text.getAsInteger(10, Choice.Count) || !Choice.Count))
    return std::nullopt;
  return Choice;
}

std::string convergent_unroll::formatChoice(LoopChoice Choice) {
  return (Choice.Count ? std::to_string(Choice.Count) : "full") +
         (Choice.BatchLoads ? "" : NoBatchSuffix.str());
}
