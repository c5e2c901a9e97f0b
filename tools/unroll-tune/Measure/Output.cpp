//===- Output.cpp - The table and the raw results -------------------------===//

#include "Output.h"
#include "ConvergentUnroll/Tuning/SymbolNames.h"
#include "Options.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::tune;
using Row = std::vector<std::string>;

/// The first column is set to the left, as is the last if \p EndsInText.
static void printRows(raw_ostream &OS, ArrayRef<Row> Rows, bool EndsInText) {
  if (Rows.size() < 2)
    return;
  std::vector<size_t> Widths(Rows.front().size());
  for (const Row &R : Rows)
    for (auto [Width, Cell] : zip(Widths, R))
      Width = std::max(Width, Cell.size());
  if (EndsInText)
    Widths.back() = 0;
  for (const Row &R : Rows) {
    OS << left_justify(R.front(), Widths.front());
    for (const auto [Cell, Width] : drop_begin(zip(R, Widths)))
      OS << "  " << right_justify(Cell, Width);
    OS << '\n';
  }
}

static std::string formatShare(const Contest &C) {
  return C.Share ? formatv("{0:f1}%", 100 * *C.Share).str() : "-";
}

static std::string formatRatio(std::optional<double> Old,
                               std::optional<double> New) {
  return Old && New ? formatv("{0:f2}x", *Old / *New).str() : "-";
}

std::string tune::formatTime(double Microseconds) {
  return Microseconds >= 1e6   ? formatv("{0:f2} s", Microseconds / 1e6).str()
         : Microseconds >= 1e3 ? formatv("{0:f2} ms", Microseconds / 1e3).str()
                               : formatv("{0:f1} us", Microseconds).str();
}

static const Trial *findFastest(const Contest &C, Verdict Result) {
  const Trial *Fastest = nullptr;
  for (const Trial &T : C.Trials)
    if (T.Result == Result && C.canShip(T) && C.estimate(T) &&
        (!Fastest || C.estimate(T) < C.estimate(*Fastest)))
      Fastest = &T;
  return Fastest;
}

/// The speed-up that --allow-rounding would give, if that is clearly more.
static std::optional<double> getSpeedWithRounding(const Decision &D) {
  const Contest &C = *D.Of;
  const Trial *Fastest = findFastest(C, Verdict::Rounds);
  if (options::AllowsRounding || !Fastest)
    return std::nullopt;
  const double Time = *C.estimate(*Fastest);
  if (Time * LeastGain > *C.estimate(D.Code ? *D.Code : C.Own))
    return std::nullopt;
  return *C.estimate(C.Own) / Time;
}

/// Says what insisting on the program's result has cost, if anything.
static void printDifferences(raw_ostream &OS, const Decision &D) {
  const Contest &C = *D.Of;
  const std::string Name = getShortName(C.Kernel.Symbol);
  if (D.Code && D.Code->Result == Verdict::Rounds)
    OS << Name << ": the chosen code rounds differently\n";
  else if (C.Own.Result == Verdict::Rounds && !options::AllowsRounding)
    OS << Name
       << ": its floating-point atomics do not repeat their result, so "
          "only --allow-rounding can change it\n";
  const Trial *Fastest = findFastest(C, Verdict::Differs);
  if (!Fastest)
    return;
  OS << Name << ": ";
  if (none_of(C.Trials, [](const Trial &T) {
        return T.Result == Verdict::Same || T.Result == Verdict::Rounds;
      }))
    OS << "every candidate's result differs from the program's; the fastest";
  else
    OS << "some candidates' results differ from the program's; the fastest of "
          "those";
  OS << ", " << C.describe(Fastest->Setting) << ", runs at "
     << formatRatio(C.estimate(C.Own), C.estimate(*Fastest)) << '\n';
}

static void printNotes(raw_ostream &OS, ArrayRef<const Contest *> Contests) {
  for (const Contest *C : Contests) {
    const std::string Name = getShortName(C->Kernel.Symbol);
    if (!C->Skipped.empty()) {
      OS << Name << (C->Share ? " (" + formatShare(*C) + ")" : "")
         << ": skipped: " << C->Skipped << '\n';
      continue;
    }
    if (C->varies())
      OS << Name << ": it does not repeat its own result\n";
    else if (none_of(C->Trials, std::mem_fn(&Trial::canRun)))
      OS << Name << ": no candidate can run: " << C->getDefault().Problem
         << '\n';
    for (const Trial &T : C->Trials)
      if (T.Result > Verdict::Dropped)
        OS << Name << ": " << getName(T.Result) << " with "
           << C->describe(T.Setting) << ": " << T.Problem << '\n';
  }
  const auto *First = find_if(Contests, std::mem_fn(&Contest::isMeasured));
  if (First != Contests.end())
    OS << "Measured on " << (*First)->Card << ", with L2 "
       << (options::Cache == CacheState::Warm
               ? "holding each kernel's arrays where they fit"
               : "emptied before each launch")
       << ".\n";
}

void tune::printTable(raw_ostream &OS, ArrayRef<Decision> Decisions,
                      ArrayRef<const Contest *> Contests) {
  std::vector<Row> Rows = {
      {"kernel", "GPU time", "saved", "over stock", "over program", "choice"}};
  for (const Decision &D : Decisions) {
    const Contest &C = *D.Of;
    Rows.push_back({getShortName(C.Kernel.Symbol), formatShare(C),
                    D.Code ? formatTime(D.getSaving()) : "-",
                    formatRatio(C.total(C.getStock()), D.getTime()),
                    formatRatio(C.total(C.Own), D.getTime()),
                    D.Code ? C.describe(D.getSetting()) : "unchanged"});
  }
  if (any_of(Decisions, getSpeedWithRounding)) {
    Rows.front().insert(std::prev(Rows.front().end()), "--allow-rounding");
    for (auto [R, D] : zip(drop_begin(Rows), Decisions))
      R.insert(std::prev(R.end()), formatRatio(getSpeedWithRounding(D), 1));
  }
  printRows(OS, Rows, /*EndsInText=*/true);
  for (const Decision &D : Decisions)
    printDifferences(OS, D);
  printNotes(OS, Contests);
}

void tune::printComparison(raw_ostream &OS,
                           ArrayRef<const Contest *> Contests) {
  std::vector<Row> Rows = {{"kernel", "GPU time", "stock", "program"}};
  constexpr size_t FixedColumns = 4;
  for (const Contest *C : Contests) {
    if (!C->isMeasured())
      continue;
    const std::optional<double> Stock = C->total(C->getStock());
    const auto Format = [&](const Trial &T) {
      return formatRatio(Stock, C->total(T)) + " " + getName(T.Result).str();
    };
    Row R = {getShortName(C->Kernel.Symbol), formatShare(*C),
             Stock ? formatTime(*Stock) : "-", Format(C->Own)};
    for (const Candidate &Build : drop_begin(C->Candidates)) {
      Row &Head = Rows.front();
      const size_t Column =
          std::find(Head.begin() + FixedColumns, Head.end(), Build.Name) -
          Head.begin();
      if (Column == Head.size())
        Head.push_back(Build.Name);
      R.resize(Head.size(), "-");
      R[Column] = Format(*C->find(Build));
    }
    Rows.push_back(std::move(R));
  }
  printRows(OS, Rows, /*EndsInText=*/false);
  printNotes(OS, Contests);
}

static json::Value getTrialJSON(const Contest &C, const Candidate &Setting,
                                const Trial &T) {
  json::Array Screening, Confirming;
  for (const Trial::Times &Times : T.Samples) {
    Screening.push_back(Times.Screening);
    Confirming.push_back(Times.Confirming);
  }
  return json::Object{{"name", C.describe(Setting)},
                      {"loops", toObject(Setting.Loops)},
                      {"options", json::Array(Setting.Options)},
                      {"max_registers", Setting.MaxRegisters},
                      {"facts", formatFacts(Setting.Facts)},
                      {"miss_us", T.Miss ? C.total(*T.Miss) : std::nullopt},
                      {"code", Setting.Code},
                      {"registers", T.Resources.Registers},
                      {"spill_bytes", T.Resources.SpillBytes},
                      {"stack_bytes", T.Resources.StackBytes},
                      {"result", getName(T.Result)},
                      {"problem", T.Problem},
                      {"first_us", C.estimate(T)},
                      {"second_us", C.total(T)},
                      {"first_runs", std::move(Screening)},
                      {"second_runs", std::move(Confirming)}};
}

void tune::printResults(raw_ostream &OS, ArrayRef<Decision> Decisions,
                        ArrayRef<const Contest *> Contests) {
  json::Array Kernels;
  for (const Contest *C : Contests) {
    json::Array Samples, Candidates;
    for (const Sample &S : C->Samples)
      Samples.push_back(
          json::Object{{"shape", json::Array(S.Size.value_or(Shape()))},
                       {"weight", S.Weight},
                       {"seconds", S.SecondsSpent}});
    if (!C->Trials.empty())
      Candidates.push_back(getTrialJSON(*C, C->Own.Setting, C->Own));
    for (const Candidate &Setting : C->Candidates)
      Candidates.push_back(getTrialJSON(*C, Setting, *C->find(Setting)));
    for (const Trial &T : C->Trials)
      if (T.Setting.MaxRegisters)
        Candidates.push_back(getTrialJSON(*C, T.Setting, T));

    json::Object Kernel{{"name", C->Kernel.Symbol},
                        {"arch", C->Kernel.Arch},
                        {"files", C->Kernel.Files},
                        {"card", C->Card},
                        {"share", C->Share},
                        {"measured", C->isMeasured()},
                        {"skipped", C->Skipped},
                        {"varies", C->varies()},
                        {"loops", C->Kernel.Loops},
                        {"samples", std::move(Samples)},
                        {"candidates", std::move(Candidates)}};
    for (const Decision &D : Decisions)
      if (D.Of == C)
        Kernel["chosen"] = D.Code ? getTrialJSON(*C, D.getSetting(), *D.Code)
                                  : getTrialJSON(*C, C->Own.Setting, C->Own);
    Kernels.push_back(std::move(Kernel));
  }
  OS << formatv("{0:1}\n",
                json::Value(json::Object{{"format", 1},
                                         {"kernels", std::move(Kernels)}}));
}
