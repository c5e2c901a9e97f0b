//===- Pruning.cpp - Gives up facts one by one ----------------------------===//

#include "Pruning.h"
#include <queue>

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::tune;

namespace {
/// Goes through the whole pruning with the answers that there are, and notes
/// the first proposal that has none.
struct Walk {
  LaunchFacts Kept;
  const std::vector<bool> &Answers;
  size_t Asked = 0;
  std::optional<LaunchFacts> Unanswered = std::nullopt;

  bool propose(const LaunchFacts &Facts);
  void drop(ArrayRef<LaunchFact> Suspects);
  void weaken(ArrayRef<LaunchFact> Lasting);
};
} // namespace

bool Walk::propose(const LaunchFacts &Facts) {
  if (Facts.empty() || Unanswered)
    return false;
  if (Asked == Answers.size())
    Unanswered = Facts;
  if (Unanswered || !Answers[Asked++])
    return false;
  Kept = Facts;
  return true;
}

/// Most facts buy nothing, so halving finds the others in few compiles.
void Walk::drop(ArrayRef<LaunchFact> Suspects) {
  LaunchFacts Rest = Kept;
  erase_if(Rest,
           [&](const LaunchFact &F) { return is_contained(Suspects, F); });
  if (Suspects.empty() || propose(Rest) || Suspects.size() == 1)
    return;
  drop(Suspects.take_front(Suspects.size() / 2));
  drop(Suspects.drop_front(Suspects.size() / 2));
}

/// Puts a divisor in the place of a value, and then smaller divisors.
void Walk::weaken(ArrayRef<LaunchFact> Lasting) {
  for (size_t I = 0; I < Kept.size(); ++I) {
    LaunchFacts Facts = Kept;
    LaunchFact &Fact = Facts[I];
    if (isExact(Fact)) {
      const auto *Divisor = find_if(Lasting, [&](const LaunchFact &F) {
        return F.getSubject() == Fact.getSubject();
      });
      if (Divisor == Lasting.end())
        continue;
      Fact = *Divisor;
      if (!propose(Facts))
        continue;
    }
    while (Fact.IsMultiple && Fact.Number > 2) {
      Fact.Number /= 2;
      if (!propose(Facts))
        break;
    }
  }
  // A divisor that could shrink so far may have been kept by a noisy time.
  LaunchFacts Least;
  copy_if(Kept, std::back_inserter(Least),
          [](const LaunchFact &F) { return F.IsMultiple && F.Number == 2; });
  drop(Least);
}

Pruning::Pruning(LaunchFacts Facts, LaunchFacts Lasting)
    : Initial(std::move(Facts)), Lasting(std::move(Lasting)) {}

std::optional<LaunchFacts>
Pruning::getProposalAfter(const std::vector<bool> &Given) const {
  // Of two facts that buy the same, the one that is tried first goes.
  LaunchFacts Suspects = Initial;
  std::stable_partition(Suspects.begin(), Suspects.end(), isExact);
  Walk W{Initial, Given};
  W.drop(Suspects);
  W.weaken(Lasting);
  return W.Unanswered;
}

std::vector<LaunchFacts> Pruning::foresee(size_t Count) const {
  // Some kernels need nearly every fact and some nearly none, so the answers so
  // far are a guide to the next.
  const double ChanceOfYes =
      (count(Answers, true) + 1.0) / (Answers.size() + 2);
  std::priority_queue<std::pair<double, std::vector<bool>>> Futures;
  const auto Branch = [&](double Chance, std::vector<bool> Given) {
    Given.push_back(true);
    Futures.emplace(Chance * ChanceOfYes, Given);
    Given.back() = false;
    Futures.emplace(Chance * (1 - ChanceOfYes), Given);
  };
  std::vector<LaunchFacts> Proposals;
  for (Branch(1, Answers); !Futures.empty() && Proposals.size() < Count;) {
    const auto [Chance, Given] = Futures.top();
    Futures.pop();
    if (std::optional<LaunchFacts> Next = getProposalAfter(Given)) {
      Proposals.push_back(std::move(*Next));
      Branch(Chance, Given);
    }
  }
  return Proposals;
}
