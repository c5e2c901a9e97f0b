//===- VersionSearch.cpp - Finds facts that pay ---------------------------===//
//
// First with the facts that last from input to input, then with exact values:
//
// 1. Try them all at once, with a few counts.
// 2. Drop or weaken each that buys too little.
// 3. Try what is left with the counts again, and with register caps.
// 4. Offer the fastest whose miss is cheap.
//
// Nothing is compiled or timed twice, so all can be repeated after a trap.
//
//===----------------------------------------------------------------------===//

#include "VersionSearch.h"

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::tune;

/// Differences of 2% decide, which one run cannot show.
static constexpr size_t Runs = 3;
static constexpr size_t MostMisses = 6;

namespace {
class VersionSearch {
public:
  VersionSearch(Contest &C, const Trial &Plain, PausedLaunch &Launch,
                Workshop &Tools);

  /// \p Plain, unless one of the counts that versions get beats it without any
  /// fact. Facts must not take the credit for that.
  const Trial &findRival(const Trial &Plain);
  /// The fastest version with some of \p Facts that is clearly faster than
  /// \p Rival and whose miss is cheap, or null.
  const Trial *offer(const LaunchFacts &Facts, const Trial &Rival);

private:
  bool pays(const Trial &With, const Trial &Without) const {
    return *C.estimate(With) * LeastGainOfFact <= *C.estimate(Without);
  }
  void compile(const LaunchFacts &Facts, ArrayRef<Choices> Wanted);
  void time(const std::vector<Trial *> &Trials);
  std::vector<Trial *> rank(const LaunchFacts &Facts, ArrayRef<Choices> Wanted);
  bool tryInstead(const Trial *&Best, const LaunchFacts &Facts);
  void drop(const Trial *&Best, ArrayRef<LaunchFact> Suspects);
  void weaken(const Trial *&Best);
  bool attachMiss(Trial &T);

  Contest &C;
  PausedLaunch &Launch;
  Workshop &Tools;
  std::vector<Choices> Settings;
};
} // namespace

VersionSearch::VersionSearch(Contest &C, const Trial &Plain,
                             PausedLaunch &Launch, Workshop &Tools)
    : C(C), Launch(Launch), Tools(Tools) {
  const auto Add = [&](const Choices &Setting) {
    if (!is_contained(Settings, Setting))
      Settings.push_back(Setting);
  };
  Add({});
  Add(Plain.Setting.Loops);
  for (const unsigned Count : {4, 8, 16, 32}) {
    Choices Setting = Plain.Setting.Loops;
    for (const TunableLoop &Loop : C.Kernel.Loops)
      if (Loop.IsInnermost && (!Loop.Trips || Loop.Trips > Count))
        Setting[Loop.Key] = std::to_string(Count);
    Add(Setting);
  }
}

void VersionSearch::compile(const LaunchFacts &Facts,
                            ArrayRef<Choices> Wanted) {
  std::vector<Candidate> Missing;
  for (const Choices &Loops : Wanted)
    if (!C.findCandidate(Loops, Facts) && Launch.isUsable())
      Missing.push_back({"", Loops, "", 0, Facts});
  for (const Candidate &New : Tools.Compile(C.Kernel, Missing))
    C.add(C.Kernel.Candidates.emplace_back(New));
  Tools.Ptxas.assemble(C);
}

void VersionSearch::time(const std::vector<Trial *> &Trials) {
  Launch.load(Trials);
  for (Trial *T : Trials)
    for (std::vector<double> &Times = T->Samples.front().Screening;
         Times.size() < Runs && T->Result <= Verdict::Same;) {
      const bool Check = Times.empty();
      const auto Run = Launch.run(*T, Check);
      if (!Run)
        break;
      Times.push_back(Run->Microseconds);
      if (Check)
        T->judge(Run->IsSame ? Verdict::Same : Verdict::Differs);
    }
}

/// The correct code with \p Facts and one of \p Wanted, under any cap, the
/// fastest first.
std::vector<Trial *> VersionSearch::rank(const LaunchFacts &Facts,
                                         ArrayRef<Choices> Wanted) {
  compile(Facts, Wanted);
  std::vector<Trial *> Trials;
  for (Trial &T : C.Trials)
    if (T.Setting.Facts == Facts && any_of(Wanted, [&](const Choices &Loops) {
          const Candidate *Found = C.findCandidate(Loops, Facts);
          return Found && Found->Code == T.Setting.Code;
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
  const std::vector<Trial *> Ranked = rank(Facts, Best->Setting.Loops);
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
  const LaunchFacts Facts = makeMiss(T.Setting.Facts);
  compile(Facts, T.Setting.Loops);
  const Candidate *Found = C.findCandidate(T.Setting.Loops, Facts);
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

const Trial *VersionSearch::offer(const LaunchFacts &Facts,
                                  const Trial &Rival) {
  if (Facts.empty())
    return nullptr;
  const std::vector<Trial *> WithAll = rank(Facts, Settings);
  // A cap may be all that the rival has over this, and caps come last.
  if (WithAll.empty() ||
      !pays(*WithAll.front(), Rival.Setting.MaxRegisters ? C.Own : Rival))
    return nullptr;

  // Of two facts that buy the same, the one that is tried first goes.
  const Trial *Best = WithAll.front();
  LaunchFacts Suspects = Facts;
  std::stable_partition(Suspects.begin(), Suspects.end(), isExact);
  drop(Best, Suspects);
  weaken(Best);

  const LaunchFacts &Needed = Best->Setting.Facts;
  const std::vector<Trial *> Uncapped = rank(Needed, Settings);
  for (const Trial *Base : ArrayRef(Uncapped).take_front(2))
    for (const unsigned Cap : Tools.Ptxas.getCaps(C, *Base))
      C.add(Base->Setting.withCap(Cap));
  const std::vector<Trial *> Ranked = rank(Needed, Settings);
  for (Trial *T : ArrayRef(Ranked).take_front(MostMisses))
    if (pays(*T, Rival) && attachMiss(*T))
      return T;
  return nullptr;
}

const Trial &VersionSearch::findRival(const Trial &Plain) {
  const std::vector<Trial *> Ranked = rank({}, Settings);
  return !Ranked.empty() && C.estimate(*Ranked.front()) < C.estimate(Plain)
             ? *Ranked.front()
             : Plain;
}

void tune::searchVersions(Contest &C, const Trial &Plain, PausedLaunch &Launch,
                          Workshop &Tools) {
  if (C.Held.Exact.empty())
    return;
  VersionSearch Search(C, Plain, Launch, Tools);
  const Trial &Rival = Search.findRival(Plain);
  const Trial *Lasting = Search.offer(C.Held.Lasting, Rival);
  if (C.Held.Exact != C.Held.Lasting)
    Search.offer(C.Held.Exact, Lasting ? *Lasting : Rival);
}
