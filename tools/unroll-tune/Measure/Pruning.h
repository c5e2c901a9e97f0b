//===- Pruning.h - Gives up facts one by one --------------------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_UNROLL_TUNE_MEASURE_PRUNING_H
#define CONVERGENTUNROLL_UNROLL_TUNE_MEASURE_PRUNING_H

#include "Assumptions.h"
#include <optional>

namespace convergent_unroll::tune {

/// Proposes ever fewer and weaker facts, and is told of each proposal whether
/// its code is about as fast. It measures nothing itself, so it can also say
/// what it will propose after any answers.
class Pruning {
public:
  /// An exact value of \p Facts may give way to its divisor in \p Lasting.
  Pruning(LaunchFacts Facts, LaunchFacts Lasting);

  /// Nothing once the pruning is over.
  std::optional<LaunchFacts> getProposal() const {
    return getProposalAfter(Answers);
  }
  void answer(bool IsAccepted) { Answers.push_back(IsAccepted); }
  /// Up to \p Count proposals that may follow this one, the likeliest first.
  std::vector<LaunchFacts> foresee(size_t Count) const;

private:
  std::optional<LaunchFacts>
  getProposalAfter(const std::vector<bool> &Given) const;

  LaunchFacts Initial, Lasting;
  std::vector<bool> Answers;
};

} // namespace convergent_unroll::tune

#endif
