//===- Candidates.cpp - Which choices to compile --------------------------===//
//
// The settings of a kernel multiply with its loops, so most are left out. Those
// that treat all loops alike come first, then those that change one loop, then
// pairs. Where clang is at hand, the search compiles more as it goes.
//
//===----------------------------------------------------------------------===//

#include "Candidates.h"
#include "ConvergentUnroll/Tuning/KeySyntax.h"
#include "common/Clang/KernelOptions.h"

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::tune;

static constexpr unsigned Counts[] = {8, 4, 16, 2, 32};

std::vector<TunableLoop> tune::getLoops(const tools::Records &Listing,
                                        const StringSet<> &Functions) {
  std::vector<std::pair<unsigned, TunableLoop>> Ranked;
  for (const auto &[Where, Here] : Listing)
    for (const tools::Record &R : Here) {
      const std::string Key = R.get("Key");
      const bool IsOfLibdevice = StringRef(Key).starts_with("__nv_") ||
                                 StringRef(Key).starts_with("__internal_");
      if (R.Name != "Loop" || !Functions.contains(R.Function) ||
          !isLoopKey(Key) || IsOfLibdevice)
        continue;
      const TunableLoop Loop = {Key, Where, R.get("Innermost") == "true",
                                R.getNumber("GlobalLoads").value_or(0) > 0,
                                R.getNumber("Trips").value_or(0)};
      // Inlining may have made several copies, of which not all are constant.
      const auto Copy = find_if(
          Ranked, [&](const auto &Other) { return Other.second.Key == Key; });
      if (Copy == Ranked.end())
        Ranked.emplace_back(R.getNumber("Depth").value_or(0), Loop);
      else if (Copy->second.Trips != Loop.Trips)
        Copy->second.Trips = 0;
    }
  stable_sort(Ranked, [](const auto &A, const auto &B) {
    return std::tie(A.second.IsInnermost, A.second.LoadsGlobals, A.first) >
           std::tie(B.second.IsInnermost, B.second.LoadsGlobals, B.first);
  });
  const auto Loops = make_second_range(Ranked);
  return {Loops.begin(), Loops.end()};
}

std::vector<TunableLoop> tune::withLongestTrips(std::vector<TunableLoop> Loops,
                                                const tools::Records &Listing) {
  for (const auto &[Where, Here] : Listing)
    for (const tools::Record &R : Here)
      for (TunableLoop &Loop : Loops)
        if (R.Name == "Loop" && R.get("Key") == Loop.Key)
          Loop.Trips =
              std::max<uint64_t>(Loop.Trips, R.getNumber("Trips").value_or(0));
  return Loops;
}

static std::string getCount(const TunableLoop &Loop, unsigned Count) {
  return Loop.Trips && Loop.Trips <= Count ? "full" : std::to_string(Count);
}

Choices tune::chooseEverywhere(ArrayRef<TunableLoop> Loops, unsigned Count) {
  Choices Setting;
  for (const TunableLoop &Loop : Loops)
    if (Loop.IsInnermost && Loop.LoadsGlobals)
      Setting[Loop.Key] = getCount(Loop, Count);
  return Setting;
}

/// \p Count on each innermost loop, whatever it loads.
static Choices chooseInnermost(ArrayRef<TunableLoop> Loops, unsigned Count) {
  Choices Setting;
  for (const TunableLoop &Loop : Loops)
    if (Loop.IsInnermost)
      Setting[Loop.Key] = getCount(Loop, Count);
  return Setting;
}

/// \p Setting, with each loop of at most \p MostTrips unrolled completely.
static Choices complete(ArrayRef<TunableLoop> Loops, uint64_t MostTrips,
                        Choices Setting = {}) {
  for (const TunableLoop &Loop : Loops)
    if (Loop.Trips && Loop.Trips <= MostTrips)
      Setting[Loop.Key] = "full";
  return Setting;
}

static Choices withoutBatching(Choices Setting) {
  for (std::string &Choice : make_second_range(Setting))
    Choice += ":nobatch";
  return Setting;
}

std::vector<Choices> tune::getSettings(ArrayRef<TunableLoop> Loops,
                                       size_t Limit) {
  std::vector<Choices> Settings;
  const auto Add = [&](Choices Setting) {
    if (!Setting.empty() && Settings.size() < Limit &&
        !is_contained(Settings, Setting))
      Settings.push_back(std::move(Setting));
  };

  for (const unsigned Count : Counts)
    Add(chooseEverywhere(Loops, Count));
  for (const uint64_t MostTrips : {16, 64}) {
    Add(complete(Loops, MostTrips));
    Add(complete(Loops, MostTrips, chooseEverywhere(Loops, 8)));
  }
  for (const unsigned Count : Counts)
    Add(chooseInnermost(Loops, Count));
  Add(chooseInnermost(Loops, 1));
  for (const unsigned Count : {8, 16, 4})
    Add(withoutBatching(chooseEverywhere(Loops, Count)));
  Add(withoutBatching(complete(Loops, 64)));

  // Each loop's first choice comes before any loop's second.
  for (size_t Rank = 0; Rank <= std::size(Counts) + 1; ++Rank)
    for (const TunableLoop &Loop : Loops)
      if (const auto Own = getChoices(Loop); Rank < Own.size())
        Add({{Loop.Key, Own[Rank]}});

  for (size_t Second = 1; Second < Loops.size(); ++Second)
    for (const TunableLoop &First : Loops.take_front(Second)) {
      const std::vector<std::string> As = getChoices(First);
      const std::vector<std::string> Bs = getChoices(Loops[Second]);
      for (const std::string &A : ArrayRef(As).take_front(3))
        for (const std::string &B : ArrayRef(Bs).take_front(3))
          Add({{First.Key, A}, {Loops[Second].Key, B}});
    }
  return Settings;
}

std::vector<Candidate> tune::getCandidatesWithOptions(const PreparedKernel &K) {
  const std::string Automatic = tools::option::Automatic.str();
  std::vector<Candidate> Result = {{{{}, {Automatic}}}};
  // Sinking hurts complete unrolling, which then never comes first by itself.
  if (Choices Complete = complete(K.Loops, 64); !Complete.empty())
    Result.push_back(
        {{std::move(Complete), {Automatic, tools::option::NoSinking.str()}}});
  return Result;
}
