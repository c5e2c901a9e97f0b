//===- Search.cpp - Finds the fastest correct code ------------------------===//
//
// 1. Screen: check and time each prepared candidate, at every sample.
// 2. Refine, at the heaviest sample: change the best candidate one loop at a
//    time and then one option at a time, try register caps on the best few,
//    and then facts of the launches.
// 3. Confirm: time the best few again, in turns with the program's kernel,
//    since the fastest of many noisy times is partly luck.
//
// Each step skips what has been measured, so it can be repeated after a trap.
//
//===----------------------------------------------------------------------===//

#include "Search.h"
#include "Options.h"
#include "VersionSearch.h"
#include "common/Clang/KernelOptions.h"
#include "llvm/ADT/SetVector.h"

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::tune;

/// The parts of a sample's budget by which screening and refining must end.
static constexpr double ScreeningPart = 0.55;
static constexpr double RefiningPart = 0.8;
/// However long a kernel takes, this many pieces of code are screened.
static constexpr size_t LeastScreened = 10;
static constexpr size_t MostRefinedLoops = 8;
static constexpr size_t MostFinalists = 3;
/// Above this, one run says enough to screen by, and three to confirm.
static constexpr double LongMicroseconds = 5000;

namespace {
class Visit {
public:
  Visit(Contest &C, size_t Index, PausedLaunch &Launch, Workshop &Tools)
      : C(C), Index(Index), S(C.Samples[Index]), Tools(Tools), Launch(Launch),
        Judge(C, Index, Launch, Tools), Stock(C.add(C.Kernel.getStock())),
        Default(C.add(C.Kernel.getDefault())) {}

  void run();

private:
  bool hasTime(double Part) const {
    return S.SecondsSpent < Part * options::Budget / C.Samples.size();
  }
  std::vector<double> &getScreening(Trial &T) const {
    return T.Samples[Index].Screening;
  }
  bool isLong() const {
    return !getScreening(C.Own).empty() &&
           getScreening(C.Own).front() > LongMicroseconds;
  }

  void check(Trial &T);
  void screen(double Part);
  std::vector<Trial *> rank() const;
  void refineLoops();
  void refineOptions();
  void refineRegisters();
  Trial *findBestWithoutFacts() const;
  std::vector<Trial *> chooseFinalists() const;
  void confirm();

  Contest &C;
  size_t Index;
  Sample &S;
  Workshop &Tools;
  PausedLaunch &Launch;
  Referee Judge;
  Trial &Stock;
  Trial &Default;
};
} // namespace

void Visit::check(Trial &T) {
  if (!getScreening(T).empty())
    return;
  if (const std::optional<double> Time = Judge.check(T))
    getScreening(T).push_back(*Time);
}

/// Gives each trial that has none a time at this sample.
void Visit::screen(double Part) {
  Tools.Ptxas.assemble(C);
  std::vector<Trial *> Waiting;
  for (Trial &T : C.Trials)
    if (T.canRun() && T.isOffered() && getScreening(T).empty())
      Waiting.push_back(&T);
  if (Waiting.empty())
    return;
  Launch.load(Waiting);
  Judge.checkProgram(getScreening(C.Own).empty() ? 2 : 1);

  size_t Screened =
      count_if(C.Trials, [&](Trial &T) { return !getScreening(T).empty(); });
  for (Trial *T : Waiting) {
    const bool IsOwed = Screened++ < LeastScreened || !T->Setting.Name.empty();
    if (!IsOwed && !hasTime(Part))
      continue;
    check(*T);
    // A first run can be slow, so one that comes near the best gets another.
    const std::vector<Trial *> Best = rank();
    if (isLong() || !T->isCorrect() || Best.empty() || !C.estimate(*T) ||
        *C.estimate(*T) > 1.25 * *C.estimate(*Best.front()))
      continue;
    if (const auto Run = Launch.run(*T))
      getScreening(*T).push_back(Run->Microseconds);
  }
}

/// The correct code that a tuning file can ask for, the fastest first.
std::vector<Trial *> Visit::rank() const {
  std::vector<std::pair<double, Trial *>> Costs;
  for (Trial &T : C.Trials)
    if (T.isCorrect() && C.canShip(T) && C.estimate(T))
      Costs.emplace_back(*C.estimate(T) * getHandicap(T.Setting), &T);
  stable_sort(Costs, less_first());
  const auto Trials = make_second_range(Costs);
  return {Trials.begin(), Trials.end()};
}

/// \p Base with each other choice for one of \p Loops.
static std::vector<Recipe> varyLoops(const Recipe &Base,
                                     ArrayRef<TunableLoop> Loops) {
  std::vector<Recipe> Recipes;
  for (const TunableLoop &Loop : Loops) {
    const auto Add = [&](const std::string &Choice) {
      Choices &Changed = Recipes.emplace_back(Base).Loops;
      Changed[Loop.Key] = Choice;
      if (Choice.empty())
        Changed.erase(Loop.Key);
    };
    for_each(getChoices(Loop), Add);
    Add("");
    if (const auto Now = Base.Loops.find(Loop.Key);
        Now != Base.Loops.end() && !StringRef(Now->second).contains(':'))
      Add(Now->second + ":nobatch");
  }
  return Recipes;
}

/// \p Base with one option switched, if \p K can have options.
static std::vector<Recipe> varyOptions(const Recipe &Base,
                                       const PreparedKernel &K) {
  using namespace tools::option;
  std::vector<Recipe> Recipes;
  for (const StringRef Name :
       {Automatic, NoSinking, NoVectors, UnrollRemainder, Inline}) {
    if (K.NvccCode.empty() || (Name == Inline && !K.HasCalls))
      continue;
    std::set<std::string> &Options = Recipes.emplace_back(Base).Options;
    if (!Options.erase(Name.str()))
      Options.emplace(Name);
  }
  return Recipes;
}

void Visit::refineLoops() {
  for (auto Loops = ArrayRef(C.Kernel.Loops).take_front(MostRefinedLoops);
       !Loops.empty(); Loops = Loops.drop_front()) {
    const std::vector<Trial *> Best = rank();
    if (Best.empty() || !hasTime(RefiningPart) || !Launch.isUsable())
      return;
    const Recipe &Base = Best.front()->Setting;
    // Most rounds find nothing better, and the next begins from the same code.
    std::vector<Recipe> Likely = varyLoops(Base, Loops.drop_front());
    append_range(Likely, varyOptions(Base, C.Kernel));
    append_range(Likely, getFirstVersions(C, Base));
    Tools.add(C, varyLoops(Base, Loops.front()), Likely);
    screen(RefiningPart);
  }
}

void Visit::refineOptions() {
  const Trial *Best = findBestWithoutFacts();
  if (!Best || !hasTime(RefiningPart) || !Launch.isUsable())
    return;
  Tools.add(C, varyOptions(Best->Setting, C.Kernel),
            getFirstVersions(C, Best->Setting));
  screen(RefiningPart);
}

void Visit::refineRegisters() {
  if (!hasTime(RefiningPart))
    return;
  // The code with most copies often loses only for its registers.
  std::vector<Trial *> Ranked = rank();
  SmallSetVector<Trial *, 4> Bases(
      Ranked.begin(), Ranked.begin() + std::min<size_t>(3, Ranked.size()));
  if (!Ranked.empty())
    Bases.insert(*max_element(Ranked, [](const Trial *A, const Trial *B) {
      return A->Resources.Registers < B->Resources.Registers;
    }));
  for (const Trial *Base : Bases)
    for (const unsigned Cap : Tools.Ptxas.getCaps(C, *Base))
      C.add(Base->Setting.withCap(Cap));
  screen(RefiningPart);
}

Trial *Visit::findBestWithoutFacts() const {
  for (Trial *T : rank())
    if (T->Setting.Facts.empty())
      return T;
  return nullptr;
}

std::vector<Trial *> Visit::chooseFinalists() const {
  std::vector<Trial *> Finalists;
  if (Tools.Folder.IsComparison) {
    for (Trial &T : C.Trials)
      Finalists.push_back(&T);
    return Finalists;
  }
  for (Trial *T : rank()) {
    if (Finalists.size() == (isLong() ? 2 : MostFinalists))
      break;
    Finalists.push_back(T);
  }
  // A version's miss may yet turn out slow at another sample.
  if (Trial *Plain = findBestWithoutFacts();
      Plain && !is_contained(Finalists, Plain))
    Finalists.push_back(Plain);
  return Finalists;
}

void Visit::confirm() {
  SmallSetVector<Trial *, 8> Field;
  for (Trial *T : {&C.Own, &Stock, &Default})
    Field.insert(T);
  Field.insert(C.Finalists->begin(), C.Finalists->end());
  for (const Trial *T : *C.Finalists)
    if (T->Miss)
      Field.insert(T->Miss);
  Launch.load({Field.begin(), Field.end()});
  // The program's kernel goes first, so that a fault in it is not blamed on
  // another.
  if (any_of(Field, [&](Trial *T) { return getScreening(*T).empty(); }))
    Judge.checkProgram(1);
  for (Trial *T : Field) {
    check(*T);
    T->Samples[Index].Confirming.clear();
  }

  const unsigned LeastRounds = isLong() ? 3 : 5;
  constexpr unsigned MostRounds = 11;
  for (unsigned Round = 0;
       Round < LeastRounds || (Round < MostRounds && hasTime(1)); ++Round)
    for (Trial *T : Field) {
      std::vector<double> &Times = T->Samples[Index].Confirming;
      // Code with a race may pass one check and fail the next.
      if (Round < 2 && is_contained(*C.Finalists, T)) {
        if (const std::optional<double> Time = Judge.check(*T))
          Times.push_back(*Time);
      } else if (const auto Run = Launch.run(*T)) {
        Times.push_back(Run->Microseconds);
      }
    }
  S.IsConfirmed = Launch.isUsable();
}

void Visit::run() {
  Launch.begin(Tools.Folder.getPath("lib/helpers.ptx"));
  if (!S.IsScreened && Launch.isUsable()) {
    Tools.add(C, C.getPlanned());
    screen(ScreeningPart);
    if (Index == 0 && !Tools.Folder.IsComparison && Launch.isUsable()) {
      if (Tools.Clang && !C.IsLight)
        refineLoops();
      if (Tools.Clang)
        refineOptions();
      refineRegisters();
      if (const Trial *Plain = findBestWithoutFacts(); Plain && Tools.Clang)
        searchVersions(C, *Plain, Launch, Judge, Tools);
    }
    S.IsScreened = Launch.isUsable();
  }
  if (C.isScreened() && Launch.isUsable()) {
    if (!C.Finalists)
      C.Finalists = chooseFinalists();
    confirm();
    // The next best takes the place of a finalist that has just failed.
    if (any_of(*C.Finalists, [](Trial *T) { return !T->isCorrect(); }) &&
        *C.Finalists != chooseFinalists()) {
      C.Finalists.reset();
      for (Sample &Each : C.Samples)
        Each.IsConfirmed = false;
    }
  }
}

void tune::anticipate(const Contest &C, Workshop &Tools) {
  if (!C.isOver())
    Tools.anticipate(C, Tools.Folder.IsComparison ? std::vector<Recipe>()
                                                  : getFirstVersions(C, {}));
}

bool tune::visit(Contest &C, size_t Index, PausedLaunch &Launch,
                 Workshop &Tools) {
  // The finalists are not known before every sample has been screened.
  const Sample &S = C.Samples[Index];
  if (C.isOver() || S.IsConfirmed || (S.IsScreened && !C.isScreened()))
    return false;
  Visit(C, Index, Launch, Tools).run();
  return true;
}
