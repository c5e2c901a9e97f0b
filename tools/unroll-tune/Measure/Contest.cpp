//===- Contest.cpp - All that is known about one kernel -------------------===//

#include "Contest.h"
#include "ConvergentUnroll/Target/Occupancy.h"
#include "Options.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include <cmath>

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::tune;

/// How much slower one sample may get for the sake of the others.
static constexpr double MostLoss = 1.03;
/// About as many as there are settings that treat all loops alike.
static constexpr size_t LightCandidates = 16;

StringRef tune::getName(Verdict V) {
  static constexpr StringLiteral Names[] = {
      "untried", "same", "rounds", "differs", "dropped", "trapped", "hung"};
  return Names[static_cast<unsigned>(V)];
}

bool Trial::isCorrect() const {
  return Result == Verdict::Same ||
         (Result == Verdict::Rounds && options::AllowsRounding);
}

void Trial::judge(Verdict V, const Twine &Why) {
  if (V <= Result)
    return;
  Result = V;
  Problem = Why.str();
}

Contest::Contest(const PreparedKernel &Kernel, std::vector<Sample> Samples)
    : Kernel(Kernel), Samples(std::move(Samples)), Skipped(Kernel.Skipped) {
  Own.Setting.Name = Own.Setting.Code = "program";
  Own.Samples.resize(this->Samples.size());
  Nvcc.Setting.Name = "nvcc's code";
  Nvcc.Setting.Code = Kernel.NvccCode;
  for (const Candidate &C : Kernel.Candidates)
    if (!C.Code.empty())
      add(Candidates.emplace_back(C));
}

const Trial *Contest::find(const Candidate &C) const {
  const auto Found = find_if(Trials, [&](const Trial &T) {
    return T.Setting.Code == C.Code && T.Setting.MaxRegisters == C.MaxRegisters;
  });
  return Found == Trials.end() ? nullptr : &*Found;
}

Trial &Contest::add(const Candidate &C) {
  if (auto *Found = const_cast<Trial *>(find(C))) {
    // Without options, the choice also serves a clang build and a patch.
    if (C.Options.empty() && !Found->Setting.Options.empty() &&
        C.Facts == Found->Setting.Facts)
      Found->Setting = C;
    return *Found;
  }
  Trial &T = Trials.emplace_back();
  T.Setting = C;
  T.Samples.resize(Samples.size());
  return T;
}

const Candidate *Contest::findCandidate(const Recipe &R) const {
  for (const Candidate &C : drop_begin(Candidates))
    if (R == C)
      return &C;
  return nullptr;
}

std::vector<Recipe> Contest::getPlanned() const {
  std::vector<Recipe> Planned;
  for (const Candidate &C : Kernel.Candidates)
    if (C.Code.empty() && (!IsLight || Planned.size() < LightCandidates))
      Planned.push_back(C);
  return Planned;
}

bool Contest::isScreened() const {
  return all_of(Samples, [](const Sample &S) { return S.IsScreened; });
}

bool Contest::isMeasured() const {
  return Skipped.empty() &&
         all_of(Samples, [](const Sample &S) { return S.IsConfirmed; });
}

std::optional<double> Contest::estimate(const Trial &T) const {
  double Measured = 0;
  double OwnThere = 0;
  double OwnInAll = 0;
  for (const auto [S, Mine, Theirs] : zip(Samples, T.Samples, Own.Samples)) {
    if (Theirs.Screening.empty())
      continue;
    const double OwnTime = S.Weight * *min_element(Theirs.Screening);
    OwnInAll += OwnTime;
    if (Mine.Screening.empty())
      continue;
    Measured += S.Weight * *min_element(Mine.Screening);
    OwnThere += OwnTime;
  }
  // Where it has not run, it is taken to do as well as where it has.
  if (OwnThere == 0)
    return std::nullopt;
  return Measured * OwnInAll / OwnThere;
}

double tune::getQuantile(std::vector<double> Runs, double Quantile) {
  sort(Runs);
  return Runs[std::lround(Quantile * (Runs.size() - 1))];
}

std::optional<double> Contest::total(const Trial &T, double Quantile) const {
  double Sum = 0;
  for (const auto [S, Times] : zip(Samples, T.Samples)) {
    if (Times.Confirming.empty())
      return std::nullopt;
    Sum += S.Weight * getQuantile(Times.Confirming, Quantile);
  }
  return Sum;
}

bool Contest::fitsLargestBlock(const Trial &T) const {
  return Multiprocessor::getLargestBlock(T.Resources.Registers) >=
         NeededThreads;
}

bool Contest::canShip(const Trial &T) const {
  return (&T != &getStock() || &T == &getDefault()) && T.isOffered() &&
         fitsLargestBlock(T);
}

bool Contest::beatsProgram(const Trial &T) const {
  if (!T.isCorrect() || !total(T) || !total(Own))
    return false;
  for (const auto [Mine, Theirs] : zip(T.Samples, Own.Samples))
    if (getQuantile(Mine.Confirming, 0.5) >
        MostLoss * getQuantile(Theirs.Confirming, 0.5))
      return false;
  if (T.Miss) {
    if (!T.Miss->isCorrect() || !total(*T.Miss))
      return false;
    for (const auto [Mine, Theirs] : zip(T.Miss->Samples, Own.Samples))
      if (LeastSpeedOfMiss * getQuantile(Mine.Confirming, 0.5) >
          getQuantile(Theirs.Confirming, 0.5))
        return false;
  }
  return *total(T) * LeastGain <= *total(Own) &&
         *total(T, 0.75) < *total(Own, 0.25);
}

std::string Contest::describe(const Candidate &C) const {
  if (!C.Name.empty())
    return C.Name;
  std::map<tools::Location, std::string> Places;
  for (const TunableLoop &Loop : Kernel.Loops)
    if (const auto Found = C.Loops.find(Loop.Key); Found != C.Loops.end())
      Places[Loop.Where] = Found->second;

  std::vector<std::string> Parts;
  StringRef LastFile;
  for (const auto &[Where, Choice] : Places) {
    const StringRef File = sys::path::filename(Where.File);
    Parts.push_back(formatv("{0}:{1}={2}", File == LastFile ? "" : File,
                            Where.Line, Choice));
    LastFile = File;
  }
  append_range(Parts, C.Options);
  if (C.MaxRegisters)
    Parts.push_back(formatv("{0} registers", C.MaxRegisters));
  if (C.Facts.empty())
    return join(Parts, ", ");
  return formatv("{0}; {1}: {2}%",
                 Parts.empty() ? "default" : join(Parts, ", "),
                 describeFacts(Kernel, C.Facts), CoveredPercent);
}

double tune::getHandicap(const Candidate &C) {
  double Handicap = C.MaxRegisters ? 1.01 : 1;
  for (const std::string &Choice : make_second_range(C.Loops))
    Handicap += StringRef(Choice).contains(':') ? 0.004 : 0.001;
  Handicap += 0.01 * C.Options.size();
  if (!C.Facts.empty())
    Handicap *= LeastGainOfFact;
  if (any_of(C.Facts, isExact))
    Handicap *= LeastGainOfFact;
  return Handicap;
}
