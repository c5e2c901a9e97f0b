//===- Findings.cpp - The report's sentences ------------------------------===//

#include "Findings.h"
#include "unroll-report/Model/Blocks.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/FormatVariadic.h"
#include <map>

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::report;

StringRef report::getName(AccessKind Kind) {
  return Kind == AccessKind::Load    ? "load"
         : Kind == AccessKind::Store ? "store"
                                     : "atomic";
}

StringRef report::getSpaceName(MemorySpace Space) {
  return Space == MemorySpace::Shared ? "shared" : "global";
}

std::string report::pluralize(size_t Count, StringRef Noun) {
  return formatv("{0} {1}{2}", Count, Noun, Count == 1 ? "" : "s");
}

std::string report::describeSetting(const Kernel &K) {
  std::string Text = K.Arch;
  if (K.Instances.size() > 1)
    Text += ", " + pluralize(K.Instances.size(), "instance");
  if (K.Pipelined == Pipeline::Iterations)
    return Text + ", single work-item" + (K.IsAutorun ? ", autorun" : "");
  const Instance &First = K.Instances.front();
  if (hasSeveralBlocks(K))
    Text += ", blocks of several shapes";
  else if (hasBlock(K, First))
    Text += ", " + describeBlock(First.Block);
  return Text + (K.Model ? (", " + K.Model->Name + " memory model").str()
                         : ", NDRange on an FPGA");
}

std::string report::describeInstances(const Kernel &K,
                                      ArrayRef<unsigned> Indices) {
  if (Indices.size() == K.Instances.size())
    return "";
  std::string Text = " [in " + K.Instances[Indices[0]].Name;
  if (Indices.size() > 1)
    Text += formatv(" and {0} more", Indices.size() - 1);
  return Text + "]";
}

static std::string describe(const Outcome &Result) {
  if (!Result.Copies)
    return Result.Form;
  if (Result.Form == "rolled" || Result.Form == "refused")
    return "not unrolled";
  const std::string Copies =
      *Result.Copies == 1 ? "1 copy" : utostr(*Result.Copies) + " copies";
  return Copies + StringSwitch<const char *>(Result.Form)
                      .Case("complete", " and no loop")
                      .Case("exact", " and no remainder")
                      .Case("remainder", " and a remainder")
                      .Case("exits-kept", " with their exits")
                      .Default("");
}

static Finding describeDecision(const LoopRow &Loop) {
  const std::string Pragma = Loop.Requested.empty() ? "no pragma"
                             : Loop.Requested == "auto"
                                 ? "unroll"
                                 : "unroll " + Loop.Requested;
  const bool Agree = describe(Loop.Applied) == describe(Loop.Stock);
  Finding F;
  F.Where = Loop.Where;
  F.Level = Loop.Dropped             ? Severity::Warning
            : Loop.Requested.empty() ? Severity::Detail
                                     : Severity::Success;
  F.Text = formatv("{0}: {1} (stock clang: {2}): {3}", Pragma,
                   describe(Loop.Applied),
                   Agree ? "the same" : describe(Loop.Stock), Loop.Reason);
  if (!Loop.Cure.empty())
    F.Text += " (" + Loop.Cure + ")";
  if (Loop.Obstacle)
    F.Notes.push_back(
        {Loop.Obstacle->Where.Line ? Loop.Obstacle->Where : Loop.Where,
         "in the way: " + Loop.Obstacle->Text});
  if (!Loop.Batching.empty())
    F.Notes.push_back({Loop.Where, Loop.Batching});
  return F;
}

static std::string describeInterval(const LoopRow &Loop) {
  const InitiationInterval &Interval = *Loop.Interval;
  std::string Text = "estimated initiation interval of " +
                     pluralize(Interval.getCycles(), "cycle");
  if (Interval.getCycles() > Interval.FromRecurrence)
    Text += Interval.getCycles() == Interval.FromBanks
                ? ", set by local memory's banks"
                : ", set by a channel, which moves one value a cycle";
  if (Loop.RequestedInterval)
    Text += formatv(", which {0} '#pragma ii {1}'",
                    Loop.missesInterval() ? "misses" : "meets",
                    *Loop.RequestedInterval);
  return Text;
}

static Severity getBoundSeverity(const LoopRow &Loop) {
  if (Loop.missesInterval())
    return Severity::Warning;
  // On a GPU, other warps run while one waits for its recurrence.
  if (!Loop.Interval)
    return Severity::Detail;
  return Loop.Interval->getCycles() > Loop.RequestedInterval.value_or(1)
             ? Severity::Remark
             : Severity::Success;
}

static Finding describeBound(const LoopRow &Loop) {
  SmallVector<std::string> Clauses;
  if (Loop.Interval)
    Clauses.push_back(describeInterval(Loop));
  Finding F;
  F.Where = Loop.Where;
  if (Loop.Bound) {
    Clauses.push_back(formatv(
        "{0}recurrence of distance {1}, {2}",
        Loop.Bound->IsCertain ? "" : "possible ", Loop.Bound->Distance,
        Loop.Bound->ThroughLoad ? "through a load" : "through no load"));
    // Steps on one line make one link of the chain.
    for (const Note &Step : Loop.Bound->Chain)
      if (!F.Notes.empty() && F.Notes.back().Where.Line == Step.Where.Line &&
          F.Notes.back().Where.File == Step.Where.File)
        F.Notes.back().Text += ", " + Step.Text;
      else
        F.Notes.push_back(
            {Step.Where, (F.Notes.empty() ? "chain: " : "then: ") + Step.Text});
  }
  F.Text = join(Clauses, "; ");
  F.Level = getBoundSeverity(Loop);
  return F;
}

static Finding describe(const ChannelRow &Operation) {
  std::string Text =
      formatv("{0}blocking {1} channel '{2}'", Operation.Blocks ? "" : "non-",
              Operation.Writes ? "write to" : "read from", Operation.Channel);
  if (Operation.Depth)
    Text += formatv(" of depth {0}", *Operation.Depth);
  return {Severity::Success, Operation.Where, Text, {}};
}

std::string report::describeTransactions(const AccessRow &Access,
                                         const MemoryModel &Model) {
  std::string Text = "transactions unknown";
  if (Access.Cost) {
    const RequestCost &Worst = Access.Cost->Worst;
    const SpaceModel &Space = Model.get(Access.Space);
    Text = (Access.Cost->Fewest < Worst.Transactions ? "up to " : "") +
           pluralize(Worst.Transactions, Space.Unit);
    if (!Worst.Sizes.empty() && Space.Unit != "sector")
      Text += all_equal(Worst.Sizes)
                  ? formatv(" of {0} bytes", Worst.Sizes[0]).str()
                  : formatv(" of {0:$[, ]} bytes",
                            make_range(Worst.Sizes.begin(), Worst.Sizes.end()))
                        .str();
    Text += " a request";
  }
  if (Access.UnderThreadDependentBranch)
    Text += " under a thread-dependent branch";
  return Text;
}

static Finding describe(const AccessRow &Access, const MemoryModel &Model) {
  Finding F;
  F.Where = Access.Where;
  F.Access = &Access;
  F.Level = Access.Cost && Access.Cost->Worst.Transactions >=
                               2 * Access.Cost->Worst.Ideal
                ? Severity::Warning
                : Severity::Detail;
  F.Text = formatv("{0}-byte {1} {2}", Access.Bytes, getSpaceName(Access.Space),
                   getName(Access.Kind));
  if (!Access.Object.empty())
    F.Text +=
        formatv(" {0} '{1}'", Access.Kind == AccessKind::Load ? "from" : "to",
                Access.Object);
  if (Access.Pieces > 1)
    F.Text += formatv(", in {0} requests", Access.Pieces);
  F.Text += ": " + describeTransactions(Access, Model);
  if (!Access.Cost)
    F.Text += ": " + Access.WhyUnknown;
  else if (Access.isIdeal())
    F.Text += ", which is ideal";
  else
    F.Text += formatv(", against an ideal of {0}", Access.Cost->Worst.Ideal);
  if (Access.Cost && !Access.Assumptions.empty())
    F.Text += ", if " + join(Access.Assumptions, " and ");
  if (Access.CalledFrom)
    F.Notes.push_back({*Access.CalledFrom, "called from here"});
  return F;
}

/// Whether the same access of the source costs more in another instance or at
/// another call, whose warning then stands for this one.
static bool hasWorseTwin(const AccessRow &Access, const Kernel &K) {
  const auto GetExcess = [](const AccessRow &Row) {
    const RequestCost &Worst = Row.Cost->Worst;
    return double(Worst.Transactions) / std::max(Worst.Ideal, 1U);
  };
  return any_of(K.Accesses, [&](const AccessRow &Other) {
    return Other.Cost && Other.Where == Access.Where &&
           Other.Kind == Access.Kind && Other.Object == Access.Object &&
           std::pair(GetExcess(Other), &Access) >
               std::pair(GetExcess(Access), &Other);
  });
}

static Finding warnOfLoss(const Kernel &K, ArrayRef<unsigned> Alike) {
  const Instance &I = K.Instances[Alike.front()];
  Finding F;
  F.Level = Severity::Warning;
  F.Where = K.Where;
  F.Text = formatv("with the plugin, '{0}' {1}", I.Name, describeLoss(I));
  if (Alike.size() > 1)
    F.Text += " [and " + pluralize(Alike.size() - 1, "more instance") + "]";
  for (const std::string &Cure : I.Cures)
    F.Notes.push_back({K.Where, (F.Notes.empty() ? "add " : "or add ") + Cure});
  return F;
}

std::vector<Finding> report::getFindings(const Kernel &K) {
  // The kernel's own file comes before its headers.
  std::multimap<std::pair<bool, Location>, Finding> Sorted;
  const auto Add = [&](const Row &R, Finding F) {
    F.Text += describeInstances(K, R.Instances);
    Sorted.emplace(std::pair(R.Where.File != K.Where.File, R.Where),
                   std::move(F));
  };

  for (const std::vector<unsigned> &Alike : groupByCost(K))
    if (K.Instances[Alike.front()].loses())
      Sorted.emplace(std::pair(false, K.Where), warnOfLoss(K, Alike));
  for (const LoopRow &Loop : K.Loops) {
    Add(Loop, describeDecision(Loop));
    if (Loop.Bound || Loop.Interval)
      Add(Loop, describeBound(Loop));
  }
  for (const AccessRow &Access : K.Accesses) {
    Finding F = describe(Access, *K.Model);
    if (F.Level == Severity::Warning && hasWorseTwin(Access, K))
      F.Level = Severity::Detail;
    Add(Access, std::move(F));
  }
  for (const BankRow &Group : K.Banks)
    Add(Group, {Group.Conflict == BankConflict::None ? Severity::Success
                                                     : Severity::Warning,
                Group.Where,
                Group.Explanation,
                {}});

  for (const ChannelRow &Operation : K.Channels)
    Add(Operation, describe(Operation));

  std::vector<Finding> Findings;
  append_range(Findings, make_second_range(Sorted));
  return Findings;
}
