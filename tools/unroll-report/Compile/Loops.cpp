//===- Loops.cpp - What became of each loop of a kernel -------------------===//
//
// Nothing is decided here: the optimisation records of the two compiles say
// what happened, and this file finds those that belong to a kernel's loop.
//
// A record names the function that the pass was working on. A loop may unroll
// completely before its function is inlined, so such a record counts for every
// kernel that calls the function in the source. All else is decided after
// inlining, and counts only for kernels that still call the function.
//
//===----------------------------------------------------------------------===//

#include "Loops.h"
#include "ConvergentUnroll/Plan/Remarks.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::report;

using RecordList = SmallVector<const Record *>;

static bool asksToUnroll(StringRef Requested) {
  return !Requested.empty() && Requested != "1";
}

static void forEachLoop(Function &F, function_ref<void(const Loop &)> Visit) {
  if (F.size() < 2)
    return;
  const DominatorTree Dominators(F);
  const LoopInfo Loops(Dominators);
  for (const Loop *L : Loops.getLoopsInPreorder())
    if (L->getStartLoc())
      Visit(*L);
}

static bool isPlugins(const Record *R) { return R->Pass == PassName; }

/// Nothing for a record that tells no outcome, such as one about peeling.
static std::optional<Outcome> getOutcome(const Record &R) {
  if (isPlugins(&R) && R.Arguments.contains("Form"))
    return Outcome{R.getNumber("Applied").value_or(1), R.get("Form")};
  if (R.Name == "FullyUnrolled")
    return Outcome{R.getNumber("UnrollCount"), "complete"};
  if (R.Name == "PartialUnrolled")
    return Outcome{R.getNumber("UnrollCount"),
                   StringRef(R.Text).contains("run-time") ? "remainder"
                                                          : "partial"};
  if (R.Name == "FailedRequestedUnrolling")
    return Outcome{1, "refused"};
  return std::nullopt;
}

/// The different outcomes at \p Where in the functions that are \p Live after
/// inlining, and the complete unrollings in those that are only \p Called in
/// the source.
static RecordList select(const Records &All, const Location &Where,
                         const StringSet<> &Called, const StringSet<> &Live) {
  RecordList Selected;
  const auto Here = All.find(Where);
  if (Here == All.end())
    return Selected;
  for (const Record &R : Here->second)
    if (const std::optional<Outcome> Result = getOutcome(R))
      if (Live.contains(R.Function) ||
          (Called.contains(R.Function) && Result->Form == "complete"))
        Selected.push_back(&R);

  // What LLVM does with a remainder is not what became of the loop.
  StringSet<> Decided;
  for (const Record *R : make_filter_range(Selected, isPlugins))
    Decided.insert(R->Function);
  std::set<std::pair<std::string, std::string>> Said;
  erase_if(Selected, [&](const Record *R) {
    return (!isPlugins(R) && Decided.contains(R->Function)) ||
           !Said.emplace(R->Function, R->Text).second;
  });
  return Selected;
}

/// What stock clang made of the \p Index-th instance of a loop, which asks for
/// \p Requested. Records do not name instances, but both compiles meet them in
/// the same order, and only the loop with that count can get that many copies.
static Outcome findCounterpart(const RecordList &Stock, size_t Index,
                               StringRef Requested, bool HasAll) {
  if (!HasAll)
    for (const Record *R : Stock)
      if (R->Name == "PartialUnrolled" && R->get("UnrollCount") == Requested)
        return *getOutcome(*R);
  return *getOutcome(*Stock[std::min(Index, Stock.size() - 1)]);
}

static void describeDecision(LoopRow &Row, const Record &R) {
  Row.Applied = *getOutcome(R);
  Row.Dropped = Row.Applied.Form == "refused";
  if (!isPlugins(&R)) {
    Row.Reason = Row.Dropped ? "LLVM gives no cause" : "left to LLVM";
    return;
  }
  Row.Requested = R.get("Requested");
  Row.Reason = R.get("Reason");
  Row.Cure = R.get("Cure");
  Row.Scope = R.get("Scope");
  Row.Batching = R.get("Batching");
  if (R.Arguments.contains("Obstacle"))
    Row.Obstacle = R.Arguments.lookup("Obstacle");
}

static void describeSilence(LoopRow &Row, bool Remains, bool IsOptimised) {
  if (!Remains) {
    Row.Applied.Form = "removed";
    Row.Reason = "the optimiser replaced it, or found that it does not repeat";
    return;
  }
  Row.Applied = {1, "rolled"};
  Row.Dropped = asksToUnroll(Row.Requested);
  if (!Row.Dropped)
    Row.Reason = Row.Requested.empty() ? "left to LLVM" : "as asked";
  else
    Row.Reason = IsOptimised ? "no pass took up the pragma"
                             : "the function is not optimised (-O0 or optnone)";
}

/// "a copy" or "a fill", if LLVM's idiom recogniser made that of \p Loop.
static StringRef findIdiom(const SourceLoop &Loop, const Records &All,
                           const StringSet<> &Called) {
  for (auto Here = All.lower_bound(Loop.Where);
       Here != All.end() && Here->first.File == Loop.End.File &&
       !(Loop.End < Here->first);
       ++Here)
    for (const Record &R : Here->second)
      if (R.Pass == "loop-idiom" && Called.contains(R.Function) &&
          R.Arguments.contains("NewFunction"))
        return StringRef(R.get("NewFunction")).contains("memset") ? "a fill"
                                                                  : "a copy";
  return "";
}

/// When LLVM replaces all the work of a loop, an empty shell that runs once may
/// be left to unroll. What happens to the shell is not the loop's story.
static void describeReplacement(LoopRow &Row, const SourceLoop &Loop,
                                StringRef Idiom) {
  const bool IsShell = Row.Applied.Form == "complete" &&
                       Row.Applied.Copies == 1U &&
                       (Loop.Trips > 1 || !Idiom.empty());
  if (!IsShell && (Row.Applied.Form != "removed" || Idiom.empty()))
    return;
  Row.Applied = {std::nullopt, "removed"};
  Row.Reason = Loop.Trips > 1
                   ? "its " + std::to_string(Loop.Trips) + " trips were"
                   : "it was";
  Row.Reason +=
      " turned into " + (Idiom.empty() ? "code without a loop" : Idiom.str());
}

/// The keys that a row stands for: that of its record, or else all of \p Loops.
static std::vector<std::string> getKeys(ArrayRef<const SourceLoop *> Loops,
                                        const Record *Decision) {
  if (Decision && Decision->Arguments.contains("Key"))
    return {Decision->get("Key")};
  std::vector<std::string> Keys;
  for (const SourceLoop *Loop : Loops)
    Keys.push_back(Loop->Key);
  return Keys;
}

std::vector<LoopRow> SourceLoops::describe(Function &Kernel,
                                           const Records &Plugin,
                                           const Records *Stock) const {
  StringSet<> Called = {Kernel.getName()};
  std::map<Location, SmallVector<const SourceLoop *, 1>> Written;
  for (SmallVector<StringRef> Work = {Kernel.getName()}; !Work.empty();) {
    const auto Found = Bodies.find(Work.pop_back_val());
    if (Found == Bodies.end())
      continue;
    for (const SourceLoop &Loop : Found->second.Loops)
      Written[Loop.Where].push_back(&Loop);
    for (const std::string &Callee : Found->second.Callees)
      if (Called.insert(Callee).second)
        Work.push_back(Callee);
  }

  StringSet<> Live = {Kernel.getName()};
  // Whether each loop that remains is in a function that was optimised.
  std::map<Location, bool> Remaining;
  for (SmallVector<Function *> Work = {&Kernel}; !Work.empty();) {
    Function &F = *Work.pop_back_val();
    forEachLoop(F, [&](const Loop &L) {
      Remaining[Places.locate(L.getStartLoc())] = !F.hasOptNone();
    });
    for (Function *Callee : getCallees(F))
      if (Live.insert(Callee->getName()).second)
        Work.push_back(Callee);
  }

  std::vector<LoopRow> Rows;
  for (const auto &[Where, Loops] : Written) {
    std::set<std::string> Requested;
    for (const SourceLoop *Loop : Loops)
      Requested.insert(Loop->Requested);
    const RecordList Ours = select(Plugin, Where, Called, Live);
    RecordList Theirs;
    if (Stock)
      Theirs = select(*Stock, Where, Called, Live);
    // Stock clang may have inlined less.
    if (Stock && Theirs.empty() && !Ours.empty())
      Theirs = select(*Stock, Where, Called, Called);
    const auto Remains = Remaining.find(Where);

    for (size_t I = 0; I < std::max<size_t>({Ours.size(), Theirs.size(), 1});
         ++I) {
      LoopRow Row;
      Row.Where = Where;
      Row.Requested = *Requested.rbegin();
      const Record *Decision =
          Ours.empty() ? nullptr : Ours[std::min(I, Ours.size() - 1)];
      Row.Keys = getKeys(Loops, Decision);
      if (!Decision)
        describeSilence(Row, Remains != Remaining.end(),
                        Remains != Remaining.end() && Remains->second);
      else
        describeDecision(Row, *Decision);
      // Only a loop's key tells the instances of a device function apart.
      for (const SourceLoop *Loop : Loops)
        if (Loop->Key == Row.Keys.front())
          describeReplacement(Row, *Loop, findIdiom(*Loop, Plugin, Called));

      if (!Theirs.empty())
        Row.Stock = findCounterpart(Theirs, I, Row.Requested,
                                    Theirs.size() >= Ours.size());
      else if (Stock && Ours.empty())
        Row.Stock = Row.Applied;
      // Stock clang unrolls or warns of every pragma on a loop that remains.
      else if (Stock && asksToUnroll(*Requested.begin()) &&
               !Stock->count(Where))
        Row.Stock.Form = "removed";
      else if (Stock)
        Row.Stock = {1, "rolled"};
      if (Row.Dropped || !Places.isSystemHeader(Where.File) ||
          any_of(Ours, isPlugins))
        Rows.push_back(std::move(Row));
    }
  }
  return Rows;
}
