//===- Summary.cpp - The report's totals ----------------------------------===//

#include "Summary.h"
#include "unroll-report/Advice/Advice.h"
#include "unroll-report/Advice/Findings.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::report;

/// One place has several rows if the instances of a template disagree.
template <typename RowType, typename Predicate>
static unsigned countPlaces(const std::vector<RowType> &Rows,
                            Predicate Matches) {
  std::set<Location> Places;
  for (const RowType &R : make_filter_range(Rows, Matches))
    Places.insert(R.Where);
  return Places.size();
}

static void add(Totals &Sum, const Kernel &K) {
  Sum.Pragmas += countPlaces(
      K.Loops, [](const LoopRow &L) { return !L.Requested.empty(); });
  Sum.Dropped += countPlaces(K.Loops, std::mem_fn(&LoopRow::Dropped));
  Sum.DroppedByStock += countPlaces(K.Loops, [](const LoopRow &L) {
    return L.Stock.Form == "refused" || (L.Dropped && L.Stock.Form == "rolled");
  });
  Sum.Losses += any_of(K.Instances, std::mem_fn(&Instance::loses));
  Sum.Spilling += any_of(K.Instances, std::mem_fn(&Instance::spills));
  Sum.UsingStack += any_of(K.Instances, std::mem_fn(&Instance::usesStack));
}

Totals report::getTotals(const Report &R) {
  Totals Sum;
  for (const Kernel &K : R.Kernels)
    add(Sum, K);
  return Sum;
}

std::string report::summarize(const Report &R) {
  const Totals Sum = getTotals(R);
  std::string Text = formatv("{0}, {1}: {2} dropped (stock clang: {3})",
                             pluralize(R.Kernels.size(), "kernel"),
                             pluralize(Sum.Pragmas, "unroll pragma"),
                             Sum.Dropped, Sum.DroppedByStock);
  if (Sum.Losses)
    Text +=
        "; occupancy or block size lost in " + pluralize(Sum.Losses, "kernel");
  if (const size_t Suggestions = rankSuggestions(R).size())
    Text += "; " + pluralize(Suggestions, "suggestion");
  if (!R.Errors.empty())
    Text += "; " + pluralize(R.Errors.size(), "input") + " failed";
  return Text + ".";
}

static std::string describeWhatIsFine(ArrayRef<const Kernel *> Kernels) {
  Totals Sum;
  size_t Accesses = 0;
  size_t Ideal = 0;
  size_t Intervals = 0;
  size_t Pipelined = 0;
  size_t Costed = 0;
  size_t Lean = 0;
  for (const Kernel *K : Kernels) {
    add(Sum, *K);
    Accesses += K->Accesses.size();
    Ideal += count_if(K->Accesses, std::mem_fn(&AccessRow::isIdeal));
    for (const LoopRow &Loop : K->Loops) {
      Intervals += Loop.Interval.has_value();
      Pipelined += Loop.Interval && Loop.Interval->getCycles() == 1;
    }
    if (K->Instances.front().Plugin) {
      ++Costed;
      Lean += none_of(K->Instances, hasCostProblem);
    }
  }
  SmallVector<std::string> Parts;
  const auto Add = [&](size_t Fine, size_t All, StringRef What) {
    if (Fine)
      Parts.push_back(formatv("{0} of {1} {2}", Fine, All, What));
  };
  Add(Sum.Pragmas - Sum.Dropped, Sum.Pragmas, "unroll pragmas honoured");
  Add(Ideal, Accesses, "accesses ideal");
  Add(Pipelined, Intervals, "innermost loops at an estimated interval of 1");
  Add(Lean, Costed, "kernels without spills, stack or lost occupancy");
  return join(Parts, ", ");
}

std::vector<Message> report::summarizeWhatIsFine(const Report &R) {
  MapVector<StringRef, std::vector<const Kernel *>> ByInput;
  for (const Kernel &K : R.Kernels)
    ByInput[K.Input].push_back(&K);
  std::vector<Message> Lines;
  for (const auto &[Input, Kernels] : ByInput)
    if (const std::string Text = describeWhatIsFine(Kernels); !Text.empty())
      Lines.push_back({Input.str(), "fine: " + Text});
  return Lines;
}
