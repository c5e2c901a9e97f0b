//===- VersionSearch.cpp - Finds facts that pay ---------------------------===//
//
// 1. Try the facts that last from input to input, and those with exact values,
//    each all at once and with a few counts. Exact values must buy more.
// 2. Drop or weaken each fact that buys too little.
// 3. Try what is left with the counts again, and with register caps.
// 4. Offer the fastest whose miss is cheap.
//
// No candidate is compiled or timed twice, so all can be repeated after a trap.
//
//===----------------------------------------------------------------------===//

#include "VersionSearch.h"
#include "Options.h"
#include "Pruning.h"
#include "common/Clang/KernelOptions.h"

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::tune;

/// Differences of 2% decide, which one run cannot show.
static constexpr size_t MostRuns = 3;
/// Once the runs of one piece of code have taken this long, they have to do.
static constexpr double EnoughMicroseconds = 20000;
static constexpr size_t MostMisses = 4;

/// Code that takes this much longer than the program's kernel needs no second
/// run.
static constexpr double Hopeless = 1.25;

static std::vector<Recipe> withFacts(ArrayRef<Recipe> Recipes,
                                     const LaunchFacts &Facts) {
  std::vector<Recipe> Result;
  for (const Recipe &R : Recipes)
    Result.push_back(R.withFacts(Facts));
  return Result;
}

static Recipe getMiss(const Recipe &Version) {
  return Version.withFacts(makeMiss(Version.Facts));
}

static std::vector<Recipe> getMisses(ArrayRef<Recipe> Versions) {
  std::vector<Recipe> Misses;
  transform(Versions, std::back_inserter(Misses), getMiss);
  return Misses;
}

/// What is worth trying once trip counts and alignments are known.
static std::vector<Recipe> getRecipes(const PreparedKernel &K,
                                      const Recipe &Plain) {
  std::vector<Recipe> Recipes = {{}, Plain};
  if (!K.NvccCode.empty())
    Recipes.push_back({{}, {tools::option::Automatic.str()}});
  for (const unsigned Count : {4, 8, 16, 32}) {
    Choices &Loops = Recipes.emplace_back(Plain).Loops;
    for (const TunableLoop &Loop : K.Loops)
      if (Loop.IsInnermost && (!Loop.Trips || Loop.Trips > Count))
        Loops[Loop.Key] = std::to_string(Count);
  }
  return Recipes;
}

/// \p Plain with the \p Loops of constant trip count unrolled completely: the
/// innermost, and then also those around them, as far as the code stays small.
static std::vector<Recipe> getCompleteRecipes(ArrayRef<TunableLoop> Loops,
                                              Recipe Plain) {
  constexpr uint64_t MostCopies = 512;
  std::vector<Recipe> Recipes;
  uint64_t Copies = 1;
  for (const bool IsInnermost : {true, false}) {
    for (const TunableLoop &Loop : Loops) {
      const uint64_t After =
          IsInnermost ? std::max(Copies, Loop.Trips) : Copies * Loop.Trips;
      if (Loop.IsInnermost != IsInnermost || !Loop.Trips || After > MostCopies)
        continue;
      Plain.Loops[Loop.Key] = "full";
      Copies = After;
    }
    Recipes.push_back(Plain);
  }
  return Recipes;
}

namespace {
class VersionSearch {
public:
  VersionSearch(Contest &C, const Trial &Plain, PausedLaunch &Launch,
                Referee &Judge, Workshop &Tools)
      : C(C), Launch(Launch), Judge(Judge), Tools(Tools), Rival(&Plain),
        Recipes(getRecipes(C.Kernel, Plain.Setting)) {}

  void run();

private:
  bool pays(const Trial &With, const Trial &Without) const {
    return *C.estimate(With) * LeastGainOfFact <= *C.estimate(Without);
  }
  /// A cap may be all that the rival has over \p T, and caps come last.
  bool beatsRival(const Trial *T) const {
    return T && pays(*T, C.Own) &&
           (Rival->Setting.MaxRegisters || pays(*T, *Rival));
  }
  void time(const std::vector<Trial *> &Trials);
  std::vector<Trial *> rank(ArrayRef<Recipe> Wanted,
                            ArrayRef<Recipe> Likely = {});
  const Trial *prune(const Trial *Best);
  bool attachMiss(Trial &T);
  bool offerWithShorterTest(const Trial *Best);
  bool offer(const Trial *Best);

  Contest &C;
  PausedLaunch &Launch;
  Referee &Judge;
  Workshop &Tools;
  /// The fastest code without facts.
  const Trial *Rival;
  std::vector<Recipe> Recipes;
};
} // namespace

void VersionSearch::time(const std::vector<Trial *> &Trials) {
  Launch.load(Trials);
  for (Trial *T : Trials) {
    std::vector<double> &Times = T->Samples.front().Screening;
    if (Times.empty())
      if (const std::optional<double> Time = Judge.check(*T))
        Times.push_back(*Time);
    while (!Times.empty() && Times.size() < MostRuns &&
           Times.size() * Times.front() < EnoughMicroseconds &&
           T->isCorrect() && *C.estimate(*T) < Hopeless * *C.estimate(C.Own)) {
      const auto Run = Launch.run(*T);
      if (!Run)
        break;
      Times.push_back(Run->Microseconds);
    }
  }
}

/// The correct code of \p Wanted, under any cap, the fastest first.
std::vector<Trial *> VersionSearch::rank(ArrayRef<Recipe> Wanted,
                                         ArrayRef<Recipe> Likely) {
  if (Launch.isUsable())
    Tools.add(C, Wanted, Likely);
  std::vector<Trial *> Trials;
  for (Trial &T : C.Trials)
    if (any_of(Wanted, [&](const Recipe &R) {
          const Candidate *Found = C.findCandidate(R);
          return Found && Found->Code == T.Setting.Code &&
                 R.Facts == T.Setting.Facts;
        }))
      Trials.push_back(&T);
  time(Trials);
  erase_if(Trials, [&](const Trial *T) {
    return !T->isCorrect() || !C.estimate(*T) || !C.fitsLargestBlock(*T);
  });
  stable_sort(Trials, [&](const Trial *A, const Trial *B) {
    return *C.estimate(*A) * getHandicap(A->Setting) <
           *C.estimate(*B) * getHandicap(B->Setting);
  });
  return Trials;
}

/// \p Best with only the facts that pay.
const Trial *VersionSearch::prune(const Trial *Best) {
  Pruning Steps(Best->Setting.Facts, C.Held.Lasting);
  while (const std::optional<LaunchFacts> Fewer = Steps.getProposal()) {
    std::vector<Recipe> Likely;
    for (const LaunchFacts &Facts : Steps.foresee(Tools.Cores.size()))
      Likely.push_back(Best->Setting.withFacts(Facts));
    const std::vector<Trial *> Ranked =
        rank(Best->Setting.withFacts(*Fewer), Likely);
    const bool IsAsFast = !Ranked.empty() && !pays(*Best, *Ranked.front());
    if (IsAsFast)
      Best = Ranked.front();
    Steps.answer(IsAsFast);
  }
  return Best;
}

/// The program's launches pass the test, so the same kernel with one more fact
/// stands in for a launch that fails it.
bool VersionSearch::attachMiss(Trial &T) {
  const Recipe Failing = getMiss(T.Setting);
  if (Launch.isUsable())
    Tools.add(C, Failing);
  const Candidate *Found = C.findCandidate(Failing);
  if (!Found)
    return false;
  Trial &Miss = C.add(Found->withCap(T.Setting.MaxRegisters));
  Tools.Ptxas.assemble(C);
  time({&Miss});
  if (!Miss.isCorrect() || !C.estimate(Miss))
    return false;
  // The program's kernel has had so many runs that its best is a lucky one.
  if (*min_element(Miss.Samples.front().Screening) * LeastSpeedOfMiss >
      getQuantile(C.Own.Samples.front().Screening, 0.5))
    return false;
  T.Miss = &Miss;
  return true;
}

/// Where each thread does little, the test itself can make a miss too slow. So
/// this gives up the fact that buys least, again and again.
bool VersionSearch::offerWithShorterTest(const Trial *Best) {
  for (size_t Round = 0; Round < MostMisses && Best->Setting.Facts.size() > 1 &&
                         pays(*Best, *Rival);
       ++Round) {
    std::vector<Recipe> Shorter;
    for (const LaunchFact &Fact : Best->Setting.Facts)
      erase(Shorter.emplace_back(Best->Setting).Facts, Fact);
    const std::vector<Trial *> Ranked = rank(Shorter, getMisses(Shorter));
    if (Ranked.empty())
      return false;
    if (pays(*Ranked.front(), *Rival) && attachMiss(*Ranked.front()))
      return true;
    Best = Ranked.front();
  }
  return false;
}

/// Makes a version out of \p Best, which assumes all that held. Says whether
/// there is one that is clearly faster than the rival, and whose miss is cheap.
bool VersionSearch::offer(const Trial *Best) {
  if (!beatsRival(Best))
    return false;

  const std::vector<Recipe> Wanted =
      withFacts(Recipes, prune(Best)->Setting.Facts);
  const std::vector<Trial *> Uncapped = rank(Wanted, getMisses(Wanted));
  for (const Trial *Base : ArrayRef(Uncapped).take_front(2))
    for (const unsigned Cap : Tools.Ptxas.getCaps(C, *Base))
      C.add(Base->Setting.withCap(Cap));
  const std::vector<Trial *> Ranked = rank(Wanted);
  for (Trial *T : ArrayRef(Ranked).take_front(MostMisses))
    if (pays(*T, *Rival) && attachMiss(*T))
      return true;
  return !Ranked.empty() && offerWithShorterTest(Ranked.front());
}

void VersionSearch::run() {
  const auto FindBest = [&](ArrayRef<Recipe> Wanted,
                            ArrayRef<Recipe> Likely) -> const Trial * {
    const std::vector<Trial *> Ranked = rank(Wanted, Likely);
    return Ranked.empty() ? nullptr : Ranked.front();
  };
  const std::vector<Recipe> WithoutFacts = withFacts(Recipes, {});
  const std::vector<Recipe> WithLasting = withFacts(Recipes, C.Held.Lasting);
  append_range(Recipes,
               getCompleteRecipes(Tools.findLoops(C.Kernel, C.Held.Exact),
                                  Rival->Setting));
  const Trial *Exact = FindBest(withFacts(Recipes, C.Held.Exact), WithLasting);
  const Trial *Lasting =
      C.Held.Lasting.empty() ? nullptr : FindBest(WithLasting, WithoutFacts);
  if (!beatsRival(Exact) && !beatsRival(Lasting))
    return;
  // Facts must not take the credit for a count that wins without them.
  if (const Trial *Plain = FindBest(WithoutFacts, {});
      Plain && C.estimate(*Plain) < C.estimate(*Rival))
    Rival = Plain;
  if ((Exact && Lasting && !pays(*Exact, *Lasting)) || !offer(Exact))
    offer(Lasting);
}

static bool canHaveVersions(const Contest &C) {
  // The launcher ships only a version that was timed beside nvcc's code.
  return options::TriesFacts && !C.Held.Exact.empty() &&
         (!C.Kernel.IsBuiltWithNvcc || !C.Kernel.NvccCode.empty());
}

std::vector<Recipe> tune::getFirstVersions(const Contest &C,
                                           const Recipe &Plain) {
  if (!canHaveVersions(C))
    return {};
  const std::vector<Recipe> Recipes = getRecipes(C.Kernel, Plain);
  std::vector<Recipe> Versions = withFacts(Recipes, C.Held.Exact);
  append_range(Versions, withFacts(Recipes, C.Held.Lasting));
  return Versions;
}

void tune::searchVersions(Contest &C, const Trial &Plain, PausedLaunch &Launch,
                          Referee &Judge, Workshop &Tools) {
  if (canHaveVersions(C))
    VersionSearch(C, Plain, Launch, Judge, Tools).run();
}
