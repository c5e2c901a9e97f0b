//===- Compare.cpp - Whether two runs are the same by the rule ------------===//
//
// Each thread must run the same sequence of convergent operations, each with
// the same mask and partners. There are two allowances: an optimiser may drop
// an operation that has no side effect or move it past those that have one, and
// it may add a vote that does nothing but steer a branch.
//
//===----------------------------------------------------------------------===//

#include "Compare.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace convergent_unroll::check {

static bool isWarpVote(const Instruction &I) {
  const auto *Call = dyn_cast<CallBase>(&I);
  const std::optional<Builtin> Known = Call ? findBuiltin(*Call) : std::nullopt;
  return Known && Known->isVote() &&
         (Known->Meets == Meeting::ByMask || Known->Meets == Meeting::InWarp);
}

static bool onlySteersBranches(const Instruction &Vote) {
  if (!isWarpVote(Vote))
    return false;
  SetVector<const Instruction *> Dependent;
  Dependent.insert(&Vote);
  for (std::size_t Next = 0; Next < Dependent.size(); ++Next) {
    const Instruction &I = *Dependent[Next];
    if (!isa<BranchInst, CmpInst, BinaryOperator, CastInst, SelectInst, PHINode,
             FreezeInst>(I) &&
        !isWarpVote(I))
      return false;
    for (const User *U : I.users())
      Dependent.insert(cast<Instruction>(U));
  }
  return true;
}

static bool isSame(const Event &A, const Event &B) {
  return A.Meets == B.Meets && A.Mask == B.Mask && A.Partners == B.Partners;
}

/// The first event of \p Part that is needed and does not follow in \p Whole.
static const Event *
findUnmatched(const Trace &Part, const Trace &Whole,
              function_ref<bool(const Instruction &)> IsOptional) {
  auto Next = Whole.begin();
  for (const Event &E : Part) {
    if (IsOptional(*E.Source))
      continue;
    Next = std::find_if(Next, Whole.end(),
                        [&](const Event &Other) { return isSame(E, Other); });
    if (Next == Whole.end())
      return &E;
    ++Next;
  }
  return nullptr;
}

static std::string describe(const Event &E) {
  std::string Text = describe(*E.Source);
  if (E.Meets == Meeting::ByName)
    return formatv("{0} in round {1} of barrier {2}", Text, E.Partners, E.Mask);
  if (E.Mask)
    Text += formatv(" under mask {0:x}", E.Mask);
  if (E.Meets == Meeting::InBlock)
    return formatv("{0} with {1} threads", Text, E.PartnerCount);
  return formatv("{0} with lanes {1:x}", Text, E.Partners);
}

static std::optional<std::string> comparePartners(const Outcome &Before,
                                                  const Outcome &After) {
  DenseMap<const Instruction *, bool> Steering;
  const auto MayBeAdded = [&](const Instruction &I) {
    const auto [Entry, IsNew] = Steering.try_emplace(&I);
    if (IsNew)
      Entry->second = onlySteersBranches(I);
    return Entry->second;
  };
  const auto MayBeDropped = [](const Instruction &I) {
    return !I.mayHaveSideEffects();
  };

  for (const auto [Block, Olds, News] : enumerate(Before.Traces, After.Traces))
    for (const auto [Index, Old, New] : enumerate(Olds, News)) {
      if (std::equal(Old.begin(), Old.end(), New.begin(), New.end(), isSame))
        continue;
      const Event *Lost = findUnmatched(Old, New, MayBeDropped);
      const Event *Gained = findUnmatched(New, Old, [&](const Instruction &I) {
        return MayBeAdded(I) || MayBeDropped(I);
      });
      if (!Gained)
        Gained = findUnmatched(New, Old, [&](const Instruction &I) {
          return MayBeAdded(I) || !MayBeDropped(I);
        });
      if (Lost || Gained)
        return formatv("partners change: thread {0} of block {1} {2} runs {3}",
                       Index, Block, Lost ? "no longer" : "now",
                       describe(Lost ? *Lost : *Gained));
    }
  return std::nullopt;
}

static std::optional<std::string> compareMemory(const Object &Old,
                                                const Object &New) {
  for (const std::size_t At : seq(std::min(Old.Data.size(), New.Data.size()))) {
    // Anything may take the place of poison.
    if (Old.Data.Poison[At] ||
        (!New.Data.Poison[At] && Old.Data.Bytes[At] == New.Data.Bytes[At]))
      continue;
    return formatv("results change: byte {0} of {1} was {2} and is {3}", At,
                   Old.Name, +Old.Data.Bytes[At],
                   New.Data.Poison[At] ? "poison"
                                       : std::to_string(New.Data.Bytes[At]));
  }
  return std::nullopt;
}

std::optional<std::string> findDifference(const Outcome &Before,
                                          const Outcome &After) {
  if (auto Difference = comparePartners(Before, After))
    return Difference;
  for (const Object &Old : Before.Globals)
    for (const Object &New : After.Globals)
      if (Old.Name == New.Name)
        if (auto Difference = compareMemory(Old, New))
          return Difference;
  return std::nullopt;
}

} // namespace convergent_unroll::check
