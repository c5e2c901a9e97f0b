//===- JSONOutput.cpp - The report for other programs ---------------------===//
//
// docs/reference/formats.md documents the format. Adding a field keeps the
// version; any other change raises it.
//
//===----------------------------------------------------------------------===//

#include "Output.h"
#include "SourceLines.h"
#include "unroll-report/Advice/Advice.h"
#include "unroll-report/Advice/Findings.h"
#include "unroll-report/Model/Blocks.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::report;

static constexpr int FormatVersion = 1;

static json::Value text(StringRef Text) {
  return Text.empty() ? json::Value(nullptr) : makePrintable(Text);
}

static json::Value nonZero(unsigned Number) {
  return Number ? json::Value(Number) : nullptr;
}

static json::Object at(const Location &Where, json::Object Fields = {}) {
  Fields["file"] = text(Where.File);
  Fields["line"] = nonZero(Where.Line);
  Fields["column"] = nonZero(Where.Column);
  return Fields;
}

static json::Value describe(const Note &N) {
  return at(N.Where, json::Object{{"what", text(N.Text)}});
}

static json::Value describe(const RecurrenceRow &Bound) {
  json::Array Chain;
  for (const Note &Step : Bound.Chain)
    Chain.push_back(describe(Step));
  return json::Object{{"chain", std::move(Chain)},
                      {"distance", Bound.Distance},
                      {"through_load", Bound.ThroughLoad},
                      {"certain", Bound.IsCertain}};
}

json::Object report::describeAsJSON(const LoopRow &Loop) {
  int64_t Count = 0;
  return at(
      Loop.Where,
      json::Object{
          {"requested", to_integer(Loop.Requested, Count, 10)
                            ? json::Value(Count)
                            : text(Loop.Requested)},
          {"applied", json::toJSON(Loop.Applied.Copies)},
          {"form", Loop.Applied.Form},
          {"stock_applied", json::toJSON(Loop.Stock.Copies)},
          {"stock_form", Loop.Stock.Form},
          {"reason", text(Loop.Reason)},
          {"cure", text(Loop.Cure)},
          {"dropped", Loop.Dropped},
          {"scope", text(Loop.Scope)},
          {"batching", text(Loop.Batching)},
          {"obstacle", Loop.Obstacle ? describe(*Loop.Obstacle) : nullptr},
          {"recurrence", Loop.Bound ? describe(*Loop.Bound) : nullptr},
          {"requested_initiation_interval",
           json::toJSON(Loop.RequestedInterval)},
          {"estimated_initiation_interval",
           nonZero(Loop.Interval ? Loop.Interval->getCycles() : 0)}});
}

json::Object report::describeAsJSON(const AccessRow &Access) {
  const std::optional<AccessCost> &Cost = Access.Cost;
  json::Array Assumptions;
  for (const std::string &Assumption : Access.Assumptions)
    Assumptions.push_back(text(Assumption));
  return at(
      Access.Where,
      json::Object{
          {"called_from",
           Access.CalledFrom ? json::Value(at(*Access.CalledFrom)) : nullptr},
          {"kind", getName(Access.Kind)},
          {"space", getSpaceName(Access.Space)},
          {"object", text(Access.Object)},
          {"bytes", Access.Bytes},
          {"requests", Access.Pieces},
          {"transactions",
           Cost ? json::Value(Cost->Worst.Transactions) : nullptr},
          {"fewest", Cost ? json::Value(Cost->Fewest) : nullptr},
          {"ideal", Cost ? json::Value(Cost->Worst.Ideal) : nullptr},
          {"transaction_bytes",
           Cost ? json::Array(Cost->Worst.Sizes) : json::Array()},
          {"why_unknown", text(Access.WhyUnknown)},
          {"assumptions", std::move(Assumptions)},
          {"thread_dependent_branch", Access.UnderThreadDependentBranch}});
}

json::Object report::describeAsJSON(const BankRow &Group) {
  return at(
      Group.Where,
      json::Object{{"kind", getName(Group.Kind)},
                   {"array", text(Group.Array)},
                   {"accesses", Group.Accesses},
                   {"banks", Group.Banks},
                   {"bank_width", Group.BankWidth},
                   {"independent", Group.Independent},
                   {"conflict", Group.Conflict == BankConflict::None ? "none"
                                : Group.Conflict == BankConflict::Possible
                                    ? "possible"
                                    : "certain"},
                   {"ports", Group.Ports},
                   {"cycles", Group.Cycles},
                   {"explanation", text(Group.Explanation)}});
}

json::Object report::describeAsJSON(const ChannelRow &Operation) {
  return at(Operation.Where,
            json::Object{{"channel", text(Operation.Channel)},
                         {"kind", Operation.Writes ? "write" : "read"},
                         {"blocking", Operation.Blocks},
                         {"depth", json::toJSON(Operation.Depth)}});
}

static json::Value describe(const std::optional<Measurements> &Times) {
  if (!Times)
    return nullptr;
  return json::Object{{"card", text(Times->Card)},
                      {"default_us", Times->DefaultMicroseconds},
                      {"chosen_us", Times->ChosenMicroseconds}};
}

json::Object report::describeAsJSON(const Suggestion &S) {
  return at(S.Where, json::Object{{"kind", getName(S.Kind)},
                                  {"reason", text(S.Reason)},
                                  {"change", text(S.Change)},
                                  {"pragma", text(S.Pragma)},
                                  {"flag", text(S.Flag)},
                                  {"object", text(S.Object)},
                                  {"measured", describe(S.Measured)}});
}

template <typename RowType>
static json::Array describeRows(const std::vector<RowType> &Rows) {
  json::Array Result;
  for (const RowType &R : Rows) {
    json::Object Fields = describeAsJSON(R);
    Fields["instances"] = R.Instances;
    if constexpr (is_one_of<RowType, LoopRow, Suggestion>::value) {
      Fields["key"] = text(R.Keys.empty() ? "" : R.Keys.front());
      Fields["keys"] = json::Array(map_range(R.Keys, text));
    }
    Result.push_back(std::move(Fields));
  }
  return Result;
}

static json::Value describe(const std::optional<Cost> &C) {
  if (!C)
    return nullptr;
  return json::Object{
      {"registers", C->Registers},
      {"spill_bytes", C->SpillBytes},
      {"stack_bytes", C->StackBytes},
      {"shared_bytes", C->SharedBytes},
      {"code_bytes", C->CodeBytes},
      {"largest_block", C->LargestBlock},
      {"occupancy",
       C->MaxWarps ? json::Value(double(C->Warps) / C->MaxWarps) : nullptr}};
}

static json::Object describe(const Kernel &K) {
  const auto IfHasBlock = [&](const Instance &I, json::Value Value) {
    return hasBlock(K, I) ? std::move(Value) : nullptr;
  };
  json::Array Instances;
  for (const Instance &I : K.Instances) {
    json::Array Cures;
    for (const std::string &Cure : I.Cures)
      Cures.push_back(text(Cure));
    Instances.push_back(
        json::Object{{"name", text(I.Name)},
                     {"symbol", text(I.Symbol)},
                     {"stock", describe(I.Stock)},
                     {"plugin", describe(I.Plugin)},
                     {"nvcc_registers", json::toJSON(I.NvccRegisters)},
                     {"measured", describe(I.Measured)},
                     {"block", IfHasBlock(I, json::Array(I.Block.Shape))},
                     {"block_source", IfHasBlock(I, getName(I.Block.Source))},
                     {"block_is_guess", IfHasBlock(I, I.Block.isGuess())},
                     {"block_threads", json::toJSON(I.BlockThreads)},
                     {"loses_occupancy", I.losesOccupancy()},
                     {"loses_block_size", I.losesBlockSize()},
                     {"cures", std::move(Cures)}});
  }
  return json::Object{
      {"name", text(K.Name)},
      {"file", text(K.Where.File)},
      {"line", nonZero(K.Where.Line)},
      {"input", text(K.Input)},
      {"arch", text(K.Arch)},
      {"model", K.Model                              ? text(K.Model->Name)
                : K.Pipelined == Pipeline::WorkItems ? text(FpgaModelName)
                                                     : nullptr},
      {"block", IfHasBlock(K.Instances.front(),
                           json::Array(K.Instances.front().Block.Shape))},
      {"autorun", K.IsAutorun},
      {"suggestions", describeRows(K.Suggestions)},
      {"channels", describeRows(K.Channels)},
      {"instances", std::move(Instances)},
      {"loops", describeRows(K.Loops)},
      {"accesses", describeRows(K.Accesses)},
      {"bank_groups", describeRows(K.Banks)}};
}

static json::Array describe(const std::vector<Message> &Messages) {
  json::Array Result;
  for (const Message &M : Messages)
    Result.push_back(at(
        M.getPlace(),
        json::Object{{"input", text(M.File)},
                     {"message",
                      json::isUTF8(M.Text) ? M.Text : json::fixUTF8(M.Text)}}));
  return Result;
}

void report::printJSON(raw_ostream &OS, const Report &R) {
  json::OStream Out(OS, 2);
  Out.object([&] {
    Out.attribute("version", FormatVersion);
    Out.attributeArray("kernels", [&] {
      for (const Kernel &K : R.Kernels)
        Out.value(describe(K));
    });
    Out.attribute("notes", describe(R.Notes));
    Out.attribute("errors", describe(R.Errors));
  });
  OS << '\n';
}
