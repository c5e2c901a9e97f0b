//===- Fold.cpp - One row for the instances that agree --------------------===//

#include "Analyze.h"
#include "unroll-report/Model/Names.h"
#include "unroll-report/Output/Output.h"
#include "llvm/Support/FormatVariadic.h"
#include <map>
#include <set>

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::report;

/// Rows agree if all that the report says of them is the same.
template <typename RowType> static json::Value getKey(const RowType &R) {
  return describeAsJSON(R);
}

/// Only a chain's lines count, since its operations go with the types.
static json::Value getKey(LoopRow Loop) {
  if (!Loop.Bound)
    return describeAsJSON(Loop);
  std::set<Location> Lines;
  for (const Note &Step : std::exchange(Loop.Bound->Chain, {}))
    Lines.insert({Step.Where.File, Step.Where.Line});
  for (const Location &Line : Lines)
    Loop.Bound->Chain.push_back({Line, ""});
  return describeAsJSON(Loop);
}

static Location getOrder(const Row &R) { return R.Where; }
static Suggestion::Rank getOrder(const Suggestion &S) { return S.getRank(); }

template <typename RowType>
static std::vector<RowType> foldRows(ArrayRef<Kernel *> Instances,
                                     std::vector<RowType> Kernel::*Rows) {
  std::multimap<decltype(getOrder(RowType())), RowType> Sorted;
  StringMap<RowType *> Seen;
  for (const auto [Number, K] : enumerate(Instances))
    for (RowType &R : K->*Rows) {
      RowType *&Shared = Seen[formatv("{0}", getKey(R)).str()];
      if (!Shared)
        Shared = &Sorted.emplace(getOrder(R), R)->second;
      std::vector<unsigned> &Sharers = Shared->Instances;
      if (Sharers.empty() || Sharers.back() != Number)
        Sharers.push_back(Number);
      for (const std::string &Key : R.Keys)
        if (!is_contained(Shared->Keys, Key))
          Shared->Keys.push_back(Key);
    }
  std::vector<RowType> Folded;
  append_range(Folded, make_second_range(Sorted));
  return Folded;
}

std::vector<Kernel> report::fold(std::vector<Kernel> Instances) {
  std::map<std::tuple<Location, std::string, bool>, std::vector<Kernel *>>
      Templates;
  for (Kernel &K : Instances)
    Templates[{K.Where, getTemplateName(K.Name).str(), !K.Model}].push_back(&K);

  std::vector<Kernel> Folded;
  for (const auto &[Key, Members] : Templates) {
    Kernel &K = Folded.emplace_back(*Members.front());
    if (Members.size() > 1)
      K.Name = std::get<std::string>(Key);
    for (const Kernel *Member : drop_begin(Members))
      K.Instances.push_back(Member->Instances.front());
    K.Loops = foldRows(Members, &Kernel::Loops);
    K.Accesses = foldRows(Members, &Kernel::Accesses);
    K.Banks = foldRows(Members, &Kernel::Banks);
    K.Channels = foldRows(Members, &Kernel::Channels);
    K.Suggestions = foldRows(Members, &Kernel::Suggestions);
  }
  return Folded;
}
