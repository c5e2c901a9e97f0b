//===- Workshop.cpp - Where new code comes from ---------------------------===//

#include "Workshop.h"
#include "ConvergentUnroll/Tuning/SymbolNames.h"
#include "Options.h"
#include "Progress.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::tune;

const Workshop::Product &Workshop::make(const Order &O) {
  return Products.get(O, [&] {
    Product New;
    if (Error Err =
            Clang->compileMore(*O.first, O.second).moveInto(New.Setting))
      New.Problem = toString(std::move(Err));
    if (!New.Setting.Code.empty())
      Ptxas.anticipate(*O.first, New.Setting);
    return New;
  });
}

Workers::Task Workshop::makeAhead(const Order &O) {
  return [this, O] {
    // Waiting for another thread would waste a core.
    if (!Products.has(O))
      make(O);
  };
}

const std::vector<TunableLoop> &Workshop::findLoops(const PreparedKernel &K,
                                                    const LaunchFacts &Facts) {
  return Listings.get({&K, Recipe().withFacts(Facts)},
                      [&] { return Clang->findLoops(K, Facts); });
}

void Workshop::anticipate(const Contest &C, ArrayRef<Recipe> Later) {
  const PreparedKernel &K = C.Kernel;
  for (const Trial &T : C.Trials)
    Cores.addToBacklog(
        [this, &K, Setting = T.Setting] { Ptxas.anticipate(K, Setting); });
  if (!Clang)
    return;
  for (const Recipe &R : C.getPlanned())
    Cores.addToBacklog(makeAhead({&K, R}));
  if (!Later.empty())
    Cores.addToBacklog(
        [this, &K, Facts = C.Held.Exact] { findLoops(K, Facts); });
  for (const Recipe &R : Later)
    Cores.addToBacklog(makeAhead({&K, R}));
}

/// Those of \p Recipes for which \p C has no code, each once.
static std::vector<Recipe> getLacking(const Contest &C,
                                      ArrayRef<Recipe> Recipes) {
  std::vector<Recipe> Lacking;
  for (const Recipe &R : Recipes)
    if (!C.findCandidate(R) && !is_contained(Lacking, R))
      Lacking.push_back(R);
  return Lacking;
}

void Workshop::add(Contest &C, ArrayRef<Recipe> Wanted,
                   ArrayRef<Recipe> Likely) {
  const PreparedKernel &K = C.Kernel;
  const std::vector<Recipe> Missing = getLacking(C, Wanted);
  const auto IsNew = [&](const Recipe &R) { return !Products.has({&K, R}); };
  // Guesses fill the cores that this round leaves idle. If it takes no time,
  // the next round can guess better.
  if (const size_t Busy = count_if(Missing, IsNew)) {
    std::vector<Workers::Task> Guesses;
    for (const Recipe &R : getLacking(C, Likely))
      if (Busy + Guesses.size() < Cores.size() && IsNew(R) &&
          !is_contained(Missing, R))
        Guesses.push_back(makeAhead({&K, R}));
    Cores.setGuesses(std::move(Guesses));
  }

  const std::string Name = getShortName(K.Symbol);
  Progress Meter("candidates of " + Name + " compiled", Missing.size());
  Cores.forEach(Missing.size(), [&](size_t I) {
    make({&K, Missing[I]});
    Meter.advance();
  });
  for (const Recipe &R : Missing) {
    const Product &New = make({&K, R});
    if (!New.Problem.empty())
      warnOfLeftOut(K, New.Setting, New.Problem);
    if (!New.Setting.Code.empty())
      C.add(C.Candidates.emplace_back(New.Setting));
  }
  Ptxas.assemble(C);
}

void tune::warnOfLeftOut(const PreparedKernel &K, const Candidate &C,
                         StringRef Log) {
  // One cause often stops many candidates.
  static StringSet<> Said;
  const std::string Text = formatv(
      "{0} of {1} {2} left out: {3}\n",
      C.Name.empty() ? "one or more candidates" : "the " + C.Name + " build",
      getShortName(K.Symbol), C.Name.empty() ? "are" : "is",
      Log.split('\n').first);
  if (Said.insert(Text).second)
    warning() << Text;
}
