//===- Contest.h - All that is known about one kernel -----------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_UNROLL_TUNE_MEASURE_CONTEST_H
#define CONVERGENTUNROLL_UNROLL_TUNE_MEASURE_CONTEST_H

#include "Assumptions.h"
#include "Prepared.h"
#include "Samples.h"
#include "common/Clang/Ptxas.h"
#include <deque>

namespace convergent_unroll::tune {

/// A smaller gain is not worth an entry that must be kept up.
inline constexpr double LeastGain = 1.03;
/// A fact that buys less is not assumed.
inline constexpr double LeastGainOfFact = 1.02;
/// Of the program's own kernel, for a launch that fails a version's test.
inline constexpr double LeastSpeedOfMiss = 0.95;

/// From the best to the worst; a piece of code keeps the worst that it earns.
enum class Verdict : std::uint8_t {
  Untried,
  /// It leaves the very bytes that the program's own kernel leaves.
  Same,
  /// It fuses other multiplies and adds, or its floating-point atomics come in
  /// another order.
  Rounds,
  Differs,
  /// It spills badly, or cannot be assembled, loaded or launched.
  Dropped,
  Trapped,
  Hung,
};

llvm::StringRef getName(Verdict V);

/// One distinct piece of code, and how it did.
struct Trial {
  /// The first candidate that gave this code, or the first without options.
  Candidate Setting;
  std::string Cubin;
  PtxasResult Resources;
  Verdict Result = Verdict::Untried;
  std::string Problem;
  /// The same code with a test that fails. A version can be chosen only if it
  /// has one.
  Trial *Miss = nullptr;
  /// The same code with no multiply fused to an add, once that is needed.
  std::unique_ptr<Trial> Unfused;
  bool IsUnfused = false;

  /// The microseconds of each run of one sample.
  struct Times {
    std::vector<double> Screening;
    std::vector<double> Confirming;
  };
  std::vector<Times> Samples;

  /// Whether its results let it be chosen.
  bool isCorrect() const;
  bool canRun() const { return Result < Verdict::Dropped; }
  /// False for code that was only a step in the search for a version.
  bool isOffered() const { return Setting.Facts.empty() || Miss; }
  void judge(Verdict V, const llvm::Twine &Why = "");
};

/// The measurement of one kernel. It outlives a run of the program, so that
/// what a trap interrupts can go on in the next.
struct Contest {
  Contest(const PreparedKernel &Kernel, std::vector<Sample> Samples);

  const PreparedKernel &Kernel;
  std::vector<Sample> Samples;
  /// Of the program's GPU time; nothing without a profile.
  std::optional<double> Share;
  /// Whether it is among the kernels that have so little of that time that they
  /// get a short search.
  bool IsLight = false;
  /// The largest block that the program's own kernel can launch. Ours must too.
  int64_t NeededThreads = 0;
  bool IsEverCooperative = false;
  std::string Card;
  HeldFacts Held;
  /// The launches that those are known to hold for. Those in a conditional node
  /// of a graph are not seen.
  uint64_t CoveredPercent = 0;

  /// Why nothing more is measured.
  std::string Skipped;

  /// Those that have code: the prepared ones, and then the search's own.
  std::vector<Candidate> Candidates;
  std::deque<Trial> Trials;
  /// The code that the program holds.
  Trial Own;
  /// nvcc's PTX, assembled here, if the kernel has it. It is never chosen.
  Trial Nvcc;
  /// Those that are measured a second time, the most promising first.
  std::optional<std::vector<Trial *>> Finalists;

  /// The trial of the code that \p C gives, which is added if it is new.
  Trial &add(const Candidate &C);
  const Trial *find(const Candidate &C) const;
  const Candidate *findCandidate(const Recipe &R) const;
  /// The prepared candidates that are to be screened, but were left uncompiled.
  std::vector<Recipe> getPlanned() const;
  const Trial &getStock() const { return *find(Kernel.getStock()); }
  const Trial &getDefault() const { return *find(Kernel.getDefault()); }
  /// Whether a tuning file can ask for \p T, and its largest block is enough.
  bool canShip(const Trial &T) const;
  bool fitsLargestBlock(const Trial &T) const;

  /// Whether the program's kernel differs from run to run by more than
  /// rounding.
  bool varies() const { return Own.Result == Verdict::Differs; }
  bool isScreened() const;
  bool isMeasured() const;
  bool isOver() const { return !Skipped.empty() || isMeasured(); }

  /// The microseconds that all launches would take with \p T, by the first
  /// measurement. Nothing if it has not been run.
  std::optional<double> estimate(const Trial &T) const;
  /// The same by the second, with the run at \p Quantile for each sample.
  std::optional<double> total(const Trial &T, double Quantile = 0.5) const;
  /// Whether the second measurement shows \p T to be clearly faster than the
  /// program's own kernel, and at no sample clearly slower, hit or miss.
  bool beatsProgram(const Trial &T) const;

  /// Such as "scan.cu:14=8, 40 registers; n % 16 == 0: 100%".
  std::string describe(const Candidate &C) const;
};

double getQuantile(std::vector<double> Runs, double Quantile);

/// Slightly over 1 for each thing that \p C asks for, so that of two that are
/// equally fast the simpler wins.
double getHandicap(const Candidate &C);

} // namespace convergent_unroll::tune

#endif
