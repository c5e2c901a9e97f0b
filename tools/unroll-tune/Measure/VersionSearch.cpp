//===- VersionSearch.cpp - Finds facts that pay ---------------------------===//
//
// 1. Try the facts that last from input to input, and those with exact values,
//    each all at once and with a few counts. Exact values must buy more.
// 2. Drop or weaken each fact that buys too little.
// 3. Try what is left with the counts again, and with register caps.
// 4. Offer the fastest whose miss is cheap.
//
// Nothing is compiled or timed twice, so all can be repeated after a trap.
//
//===----------------------------------------------------------------------===//

#include "VersionSearch.h"
#include "common/Clang/KernelOptions.h"

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::tune;

/// Differences of 2% decide, which one run cannot show.
static constexpr size_t Runs = 3;
static constexpr size_t MostMisses = 6;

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
  // These take effect where exact values make a trip count constant.
  for (const bool OnlyInnermost : {true, false}) {
    Choices &Loops = Recipes.emplace_back(Plain).Loops;
    for (const TunableLoop &Loop : K.Loops)
      if (!Loop.Trips && (Loop.IsInnermost || !OnlyInnermost))
        Loops[Loop.Key] = "full";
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
  void time(const std::vector<Trial *> &Trials);
  std::vector<Trial *> rank(ArrayRef<Recipe> Wanted);
  bool tryInstead(const Trial *&Best, const LaunchFacts &Facts);
  void drop(const Trial *&Best, ArrayRef<LaunchFact> Suspects);
  void weaken(const Trial *&Best);
  bool attachMiss(Trial &T);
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
    while (!Times.empty() && Times.size() < Runs && !C.isLong(0) &&
           T->isCorrect() && *C.estimate(*T) < Hopeless * *C.estimate(C.Own)) {
      const auto Run = Launch.run(*T);
      if (!Run)
        break;
      Times.push_back(Run->Microseconds);
    }
  }
}

/// The correct code of \p Wanted, under any cap, the fastest first.
std::vector<Trial *> VersionSearch::rank(ArrayRef<Recipe> Wanted) {
  if (Launch.isUsable())
    Tools.add(C, Wanted);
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

/// Changes \p Best to have only \p Facts, unless what it has now pays.
bool VersionSearch::tryInstead(const Trial *&Best, const LaunchFacts &Facts) {
  if (Facts.empty())
    return false;
  const std::vector<Trial *> Ranked = rank(Best->Setting.withFacts(Facts));
  if (Ranked.empty() || pays(*Best, *Ranked.front()))
    return false;
  Best = Ranked.front();
  return true;
}

/// Most facts buy nothing, so halving finds the others in few compiles.
void VersionSearch::drop(const Trial *&Best, ArrayRef<LaunchFact> Suspects) {
  LaunchFacts Rest = Best->Setting.Facts;
  erase_if(Rest,
           [&](const LaunchFact &F) { return is_contained(Suspects, F); });
  if (Suspects.empty() || tryInstead(Best, Rest) || Suspects.size() == 1)
    return;
  drop(Best, Suspects.take_front(Suspects.size() / 2));
  drop(Best, Suspects.drop_front(Suspects.size() / 2));
}

/// Puts a divisor in the place of a value, and then smaller divisors.
void VersionSearch::weaken(const Trial *&Best) {
  for (size_t I = 0; I < Best->Setting.Facts.size(); ++I) {
    LaunchFacts Facts = Best->Setting.Facts;
    LaunchFact &Fact = Facts[I];
    if (isExact(Fact)) {
      const auto Divisor = find_if(C.Held.Lasting, [&](const LaunchFact &F) {
        return F.getSubject() == Fact.getSubject();
      });
      if (Divisor == C.Held.Lasting.end())
        continue;
      Fact = *Divisor;
      if (!tryInstead(Best, Facts))
        continue;
    }
    while (Fact.IsMultiple && Fact.Number > 2) {
      Fact.Number /= 2;
      if (!tryInstead(Best, Facts))
        break;
    }
  }
}

/// The program's launches pass the test, so the same kernel with one more fact
/// stands in for a launch that fails it.
bool VersionSearch::attachMiss(Trial &T) {
  const Recipe Failing = T.Setting.withFacts(makeMiss(T.Setting.Facts));
  if (Launch.isUsable())
    Tools.add(C, Failing);
  const Candidate *Found = C.findCandidate(Failing);
  if (!Found)
    return false;
  Trial &Miss = C.add(Found->withCap(T.Setting.MaxRegisters));
  Tools.Ptxas.assemble(C);
  time({&Miss});
  if (!Miss.isCorrect() || !C.estimate(Miss) ||
      *C.estimate(Miss) * LeastSpeedOfMiss > *C.estimate(C.Own))
    return false;
  T.Miss = &Miss;
  return true;
}

/// Makes a version out of \p Best, which assumes all that held. Says whether
/// there is one that is clearly faster than the rival, and whose miss is cheap.
bool VersionSearch::offer(const Trial *Best) {
  // A cap may be all that the rival has over this, and caps come last.
  if (!Best || !pays(*Best, C.Own) ||
      (!Rival->Setting.MaxRegisters && !pays(*Best, *Rival)))
    return false;

  // Of two facts that buy the same, the one that is tried first goes.
  LaunchFacts Suspects = Best->Setting.Facts;
  std::stable_partition(Suspects.begin(), Suspects.end(), isExact);
  drop(Best, Suspects);
  weaken(Best);

  const std::vector<Recipe> Wanted = withFacts(Recipes, Best->Setting.Facts);
  const std::vector<Trial *> Uncapped = rank(Wanted);
  for (const Trial *Base : ArrayRef(Uncapped).take_front(2))
    for (const unsigned Cap : Tools.Ptxas.getCaps(C, *Base))
      C.add(Base->Setting.withCap(Cap));
  const std::vector<Trial *> Ranked = rank(Wanted);
  return any_of(ArrayRef(Ranked).take_front(MostMisses),
                [&](Trial *T) { return pays(*T, *Rival) && attachMiss(*T); });
}

void VersionSearch::run() {
  const auto FindBest = [&](const LaunchFacts &Facts) -> const Trial * {
    const std::vector<Trial *> Ranked = rank(withFacts(Recipes, Facts));
    return Ranked.empty() ? nullptr : Ranked.front();
  };
  const HeldFacts &Held = C.Held;
  const Trial *Exact = FindBest(Held.Exact);
  // What all facts together cannot gain, fewer will seldom gain.
  if (!Exact || !pays(*Exact, C.Own))
    return;
  // Facts must not take the credit for a count that wins without them.
  if (const Trial *Plain = FindBest({});
      Plain && C.estimate(*Plain) < C.estimate(*Rival))
    Rival = Plain;
  const Trial *Lasting =
      Held.Lasting.empty() ? nullptr : FindBest(Held.Lasting);
  if ((Lasting && !pays(*Exact, *Lasting)) || !offer(Exact))
    offer(Lasting);
}

void tune::searchVersions(Contest &C, const Trial &Plain, PausedLaunch &Launch,
                          Referee &Judge, Workshop &Tools) {
  if (!C.Held.Exact.empty())
    VersionSearch(C, Plain, Launch, Judge, Tools).run();
}
