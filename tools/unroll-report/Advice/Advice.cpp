//===- Advice.cpp - What to try next --------------------------------------===//

#include "Advice.h"
#include "Findings.h"
#include "unroll-report/Compile/Cost.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include <map>

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::report;

/// How many times the ideal a global access may cost before it earns advice.
/// Below this the caches usually hide it.
static constexpr unsigned UncoalescedRatio = 4;
/// A few lanes that store a block's results are scattered, but cost little.
static constexpr unsigned FewTransactions = 8;

static Suggestion &add(Kernel &K, SuggestionKind Kind, const Location &Where) {
  Suggestion &S = K.Suggestions.emplace_back();
  S.Kind = Kind;
  S.Where = Where;
  return S;
}

/// The loop without a pragma that has the most copies. Of equals it is the
/// first in the source, which is the outer one.
static const LoopRow *findLoopUnrolledUnasked(const Kernel &K) {
  const LoopRow *Most = nullptr;
  for (const LoopRow &Loop : K.Loops)
    if (Loop.Requested.empty() &&
        Loop.Applied.Copies > (Most ? *Most->Applied.Copies : 1U))
      Most = &Loop;
  return Most;
}

static void adviseOnCost(Kernel &K) {
  const Instance &I = K.Instances.front();
  if (I.loses() && !I.Cures.empty()) {
    Suggestion &S = add(K, SuggestionKind::Occupancy, K.Where);
    S.Reason = "with the plugin's unrolling it " + describeLoss(I);
    S.Change = "add " + join(I.Cures, ", or ");
    if (StringRef(I.Cures.back()).starts_with("-"))
      S.Flag = I.Cures.back();
  }
  if (!I.Plugin || !I.Plugin->SpillBytes)
    return;
  Suggestion &S = add(K, SuggestionKind::Spill, K.Where);
  S.Reason = formatv("it spills {0} bytes, as it may use only {1} registers",
                     I.Plugin->SpillBytes, I.Plugin->Registers);
  S.Weight = I.Plugin->SpillBytes;
  if (I.Stock && I.Stock->SpillBytes < I.Plugin->SpillBytes) {
    S.Reason += formatv(" (stock clang: {0} bytes)", I.Stock->SpillBytes);
    S.Flag = getFlagsThatKeepLoopsRolled(K);
  } else if (const LoopRow *Loop = findLoopUnrolledUnasked(K)) {
    S.Where = Loop->Where;
    S.Keys = Loop->Keys;
    S.Reason += formatv(", and LLVM makes {0} copies of this loop by itself",
                        *Loop->Applied.Copies);
    S.Pragma = "#pragma unroll 1";
    S.Flag = getOverride(K, S.Where, "1");
    S.Change = "put '" + S.Pragma + "' before the loop, or add " + S.Flag;
    return;
  }
  S.Change = S.Flag.empty()
                 ? "unroll its loops less, or raise the limit that a launch "
                   "bound or a flag puts on its registers"
                 : "lower its unroll counts, or keep those loops rolled with " +
                       S.Flag;
}

static void adviseOnLoop(const LoopRow &Loop, Kernel &K) {
  if (Loop.Dropped && !Loop.Cure.empty()) {
    Suggestion &S = add(K, SuggestionKind::DroppedPragma, Loop.Where);
    S.Reason = "the loop's unroll pragma is dropped: " + Loop.Reason;
    S.Change = Loop.Cure;
    S.Keys = Loop.Keys;
  }
  if (!Loop.Interval || !Loop.Bound || Loop.Interval->FromRecurrence == 1 ||
      Loop.Interval->FromRecurrence <= Loop.RequestedInterval.value_or(1))
    return;
  Suggestion &S = add(K, SuggestionKind::Interval, Loop.Where);
  S.Keys = Loop.Keys;
  S.Weight = Loop.Interval->FromRecurrence;
  S.Reason = formatv(
      "an iteration starts about every {0} cycles, as it {1} the one before",
      Loop.Interval->FromRecurrence,
      Loop.Bound->IsCertain ? "needs a result of"
                            : "may read what was stored by");
  if (!Loop.Bound->IsCertain && Loop.HasIvdep) {
    S.Change = "the loop's ivdep does not cover these accesses; if it never "
               "does, name their array too, or drop the array clause";
  } else if (!Loop.Bound->IsCertain) {
    S.Pragma = "#pragma ivdep";
    S.Change = "if it never does, put '#pragma ivdep' before the loop";
  } else if (Loop.Bound->ThroughLoad) {
    S.Change = "keep what the chain loads in registers or in local memory";
  } else {
    S.Change = formatv("if the chain is a sum, spread it over a shift register "
                       "of {0} partial sums",
                       Loop.Interval->FromRecurrence);
  }
}

static void adviseOnAccess(const AccessRow &Access, Kernel &K) {
  const bool IsShared = Access.Space == MemorySpace::Shared;
  if (!Access.Cost || Access.Kind == AccessKind::Atomic)
    return;
  const RequestCost &Worst = Access.Cost->Worst;
  if (Worst.Transactions < (IsShared ? 2 : UncoalescedRatio) * Worst.Ideal ||
      (!IsShared && Worst.Transactions <= FewTransactions))
    return;
  Suggestion &S = add(
      K, IsShared ? SuggestionKind::BankConflict : SuggestionKind::Coalescing,
      Access.Where);
  S.Object = Access.Object;
  S.Weight = double(Worst.Transactions) / std::max(Worst.Ideal, 1U);
  const std::string Array =
      Access.Object.empty() ? "the array" : "'" + Access.Object + "'";
  S.Reason = formatv("a {0} {1} {2} {3}: {4}, where {5} would do",
                     getName(Access.Kind),
                     Access.Kind == AccessKind::Load ? "from" : "to", Array,
                     IsShared ? "has a bank conflict" : "is not coalesced",
                     describeTransactions(Access, *K.Model), Worst.Ideal);
  if (Access.PaddedRow)
    S.Change = formatv("pad the rows of {0} to {1} elements", Array,
                       *Access.PaddedRow);
  else
    S.Change = "lay out " + Array +
               " so that neighbouring threads access neighbouring elements";
}

static void adviseOnBanks(const BankRow &Group, Kernel &K) {
  if (Group.Conflict == BankConflict::None)
    return;
  Suggestion &S = add(K, SuggestionKind::BankConflict, Group.Where);
  S.Object = Group.Array;
  S.Weight = Group.Cycles;
  S.Reason =
      formatv("{0} {1}s of '{2}' {3} {4} cycles", Group.Accesses,
              getName(Group.Kind), Group.Array,
              Group.Conflict == BankConflict::Certain ? "take" : "may take",
              Group.Cycles);
  if (!Group.Independent) {
    S.Pragma = "#pragma ivdep";
    S.Change = "if they never write one address, put '#pragma ivdep' before "
               "their loop";
  } else if (Group.Conflict == BankConflict::Certain && Group.Banks == 1) {
    S.Change = formatv("give '{0}' __attribute__((numbanks({1})))", Group.Array,
                       PowerOf2Ceil(Group.Contenders));
  } else if (Group.Kind == AccessKind::Load) {
    S.Change = formatv("give '{0}' __attribute__((numreadports({1}))), which "
                       "replicates it, or index it so that each load keeps to "
                       "its own bank",
                       Group.Array, Group.Contenders);
  } else {
    S.Change = formatv("index '{0}' so that each store keeps to its own bank",
                       Group.Array);
  }
}

void report::adviseOnFindings(Kernel &K) {
  adviseOnCost(K);
  for (const LoopRow &Loop : K.Loops)
    adviseOnLoop(Loop, K);
  for (const BankRow &Group : K.Banks)
    adviseOnBanks(Group, K);
  if (!K.Instances.front().Block.HasDoubtfulLanes)
    for (const AccessRow &Access : K.Accesses)
      adviseOnAccess(Access, K);
}

std::vector<RankedSuggestion> report::rankSuggestions(const Report &R) {
  std::multimap<Suggestion::Rank, RankedSuggestion> All;
  for (const Kernel &K : R.Kernels)
    for (const Suggestion &S : K.Suggestions)
      All.emplace(S.getRank(), RankedSuggestion{&S, &K});

  // One edit of the source is one entry, whoever gains from it.
  std::vector<RankedSuggestion> Ranked;
  std::map<std::tuple<Location, SuggestionKind, StringRef>, size_t> Positions;
  std::set<std::pair<size_t, const Kernel *>> Counted;
  for (const RankedSuggestion &Entry : make_second_range(All)) {
    const Suggestion &S = *Entry.What;
    // All accesses of an array have one layout.
    const bool IsLayout = S.Kind == SuggestionKind::BankConflict ||
                          S.Kind == SuggestionKind::Coalescing;
    const auto [Position, IsNew] = Positions.try_emplace(
        {IsLayout ? Entry.In->Where : S.Where, S.Kind, S.Object},
        Ranked.size());
    if (IsNew)
      Ranked.push_back(Entry);
    if (Counted.emplace(Position->second, Entry.In).second && !IsNew)
      ++Ranked[Position->second].Others;
  }
  return Ranked;
}

std::string report::describeKernels(const RankedSuggestion &Entry) {
  const Kernel &K = *Entry.In;
  const std::vector<unsigned> &Instances = Entry.What->Instances;
  if (Entry.Others)
    return K.Name + " and " + pluralize(Entry.Others, "more kernel");
  if (Instances.size() == K.Instances.size())
    return K.Name;
  return K.Instances[Instances.front()].Name +
         (Instances.size() > 1
              ? " and " + pluralize(Instances.size() - 1, "more instance")
              : "");
}

StringRef report::getName(SuggestionKind Kind) {
  static constexpr StringLiteral Names[] = {
      "tuned",      "stack-array", "unroll",     "dropped-pragma",
      "occupancy",  "spill",       "interval",   "bank-conflict",
      "coalescing", "restrict",    "expectation"};
  return Names[to_underlying(Kind)];
}
