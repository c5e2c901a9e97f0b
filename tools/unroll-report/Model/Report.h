//===- Report.h - What the report knows, as plain values --------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_UNROLL_REPORT_MODEL_REPORT_H
#define CONVERGENTUNROLL_UNROLL_REPORT_MODEL_REPORT_H

#include "ConvergentUnroll/Tuning/TuningFile.h"
#include "InitiationInterval.h"
#include "LaneAddresses.h"
#include "common/Clang/Records.h"
#include <string>
#include <tuple>
#include <vector>

namespace convergent_unroll::report {

using namespace tools;

/// The base of everything that the report says about a place in the source.
struct Row {
  Location Where;
  /// Indices into Kernel::Instances of those that the row describes.
  std::vector<unsigned> Instances = {};
  /// The keys of the loops that it is about; each instance has its own.
  std::vector<std::string> Keys = {};
};

/// What one compiler made of a loop.
struct Outcome {
  /// Copies of the body; nothing if the loop is gone or its fate is unknown.
  std::optional<unsigned> Copies;
  /// One of the plugin's forms, or "partial", "removed" or "unknown".
  std::string Form = "unknown";
};

struct RecurrenceRow {
  std::vector<Note> Chain;
  unsigned Distance = 1;
  bool ThroughLoad = false;
  /// False if it rests on accesses that could not be told apart.
  bool IsCertain = true;
};

struct LoopRow : Row {
  /// A number, "auto" or "full"; empty without a pragma.
  std::string Requested;
  Outcome Stock;
  Outcome Applied;
  std::string Reason;
  std::string Cure;
  std::string Scope;
  std::string Batching;
  std::optional<Note> Obstacle;
  /// Whether the pragma was not honoured.
  bool Dropped = false;
  bool HasIvdep = false;
  /// The most copies that could make the kernel faster, if there is a limit.
  std::optional<uint64_t> MostUsefulCopies;
  std::optional<RecurrenceRow> Bound;
  std::optional<InitiationInterval> Interval;
  /// From `#pragma ii`.
  std::optional<unsigned> RequestedInterval;

  bool missesInterval() const {
    return Interval && RequestedInterval &&
           Interval->getCycles() > *RequestedInterval;
  }
};

struct AccessRow : Row {
  /// The kernel's line that leads here, if the access is in a callee.
  std::optional<Location> CalledFrom;
  AccessKind Kind = AccessKind::Load;
  MemorySpace Space = MemorySpace::Global;
  std::string Object;
  unsigned Bytes = 0;
  unsigned Pieces = 1;
  bool UnderThreadDependentBranch = false;
  std::optional<AccessCost> Cost;
  std::string WhyUnknown;
  std::vector<std::string> Assumptions;
  /// A length for the array's rows that would ease a bank conflict.
  std::optional<unsigned> PaddedRow;

  bool isIdeal() const {
    return Cost && Cost->Worst.Transactions <= Cost->Worst.Ideal;
  }
};

struct BankRow : Row {
  AccessKind Kind = AccessKind::Load;
  std::string Array;
  unsigned Accesses = 0;
  unsigned Banks = 0;
  unsigned BankWidth = 0;
  unsigned Cycles = 1;
  bool Independent = true;
  BankConflict Conflict = BankConflict::None;
  std::string Explanation;
  unsigned Ports = 1;
  unsigned Contenders = 1;
};

struct ChannelRow : Row {
  std::string Channel;
  bool Writes = false;
  bool Blocks = true;
  std::optional<unsigned> Depth = std::nullopt;
};

/// In the order of rank.
enum class SuggestionKind : std::uint8_t {
  Tuned,
  StackArray,
  Unroll,
  DroppedPragma,
  Occupancy,
  Spill,
  Interval,
  BankConflict,
  Coalescing,
  Restrict,
  Expectation,
};

struct Suggestion : Row {
  SuggestionKind Kind = SuggestionKind::Unroll;
  /// What is wrong, and what to do about it; both are clauses.
  std::string Reason;
  std::string Change;
  /// The pragma and the flags that Change names, either of which is enough.
  std::string Pragma;
  std::string Flag;
  /// The array that it is about, if any.
  std::string Object;
  /// Ranks the suggestions of one kind: more comes first.
  double Weight = 0;
  /// Ranks it last, since the change takes more than one line.
  bool IsMinor = false;
  std::optional<Measurements> Measured;

  /// The most promising suggestion has the least.
  using Rank = std::tuple<bool, SuggestionKind, double>;
  Rank getRank() const { return {IsMinor, Kind, -Weight}; }
};

/// Where a block's shape comes from. Those after Launch are guesses.
enum class BlockSource : std::uint8_t {
  Required,
  Option,
  Launch,
  SomeLaunches,
  TemplateArgument,
  LaunchBound,
  Default,
};

struct BlockChoice {
  BlockShape Shape = {};
  BlockSource Source = BlockSource::Default;
  /// The most threads that a launch has; nothing if the shape is a guess.
  std::optional<unsigned> MostThreads = std::nullopt;
  /// Whether a guess may have put the wrong threads into one warp.
  bool HasDoubtfulLanes = false;

  bool isGuess() const { return !MostThreads; }
};

struct Cost {
  unsigned Registers = 0;
  unsigned SpillBytes = 0;
  unsigned StackBytes = 0;
  unsigned SharedBytes = 0;
  unsigned CodeBytes = 0;
  unsigned Barriers = 0;
  unsigned LargestBlock = 0;
  /// Resident and possible warps of a multiprocessor, or waves of a SIMD.
  /// MaxWarps is 0 for an architecture whose limits are not known.
  unsigned Warps = 0;
  unsigned MaxWarps = 0;
};

/// One compiled kernel.
struct Instance {
  std::string Name;
  std::string Symbol;
  std::optional<Cost> Stock;
  std::optional<Cost> Plugin;
  std::optional<unsigned> NvccRegisters;
  std::optional<Measurements> Measured;
  BlockChoice Block;
  /// The block size that the occupancy is for, if it depends on one.
  std::optional<unsigned> BlockThreads;
  /// Source text or flags, each of which undoes a loss.
  std::vector<std::string> Cures;

  bool losesOccupancy() const {
    return Stock && Plugin && Plugin->Warps < Stock->Warps;
  }
  bool losesBlockSize() const {
    return Stock && Plugin && Plugin->LargestBlock < Stock->LargestBlock;
  }
  bool loses() const { return losesOccupancy() || losesBlockSize(); }
  bool spills() const { return Plugin && Plugin->SpillBytes; }
  bool usesStack() const { return Plugin && Plugin->StackBytes; }
};

/// What --model and the JSON call the estimates for an FPGA.
inline constexpr llvm::StringLiteral FpgaModelName = "fpga";

/// What follows what through an FPGA's pipeline.
enum class Pipeline : std::uint8_t {
  /// The kernel is for a GPU.
  None,
  /// The iterations of a single-work-item kernel's loops.
  Iterations,
  /// The work-items of an NDRange kernel.
  WorkItems,
};

/// A kernel or kernel template of the source, for one architecture.
struct Kernel {
  std::string Name;
  Location Where;
  std::string Input;
  std::string Arch;
  /// Null for an FPGA's kernel, which has no lanes.
  const MemoryModel *Model = nullptr;
  Pipeline Pipelined = Pipeline::None;
  bool IsAutorun = false;
  std::vector<Instance> Instances;
  std::vector<LoopRow> Loops;
  std::vector<AccessRow> Accesses;
  std::vector<BankRow> Banks;
  std::vector<ChannelRow> Channels;
  /// The most promising first.
  std::vector<Suggestion> Suggestions;
};

/// Something to say about an input, and not about one of its kernels.
struct Message {
  std::string File;
  std::string Text;
  /// Has no line if it is about the whole input.
  Location Where = {};
  /// Whether the brief text leaves it out.
  bool IsDetail = false;

  Location getPlace() const { return Where.Line ? Where : Location{File}; }
};

struct Report {
  std::vector<Kernel> Kernels;
  /// Why a part of the report is missing or approximate.
  std::vector<Message> Notes;
  /// The inputs that could not be reported.
  std::vector<Message> Errors;
  /// Whether a GPU kernel lacks the figures that would show a loss.
  bool LacksCosts = false;
  /// Whether one lacks even those with the plugin.
  bool LacksPluginCosts = false;
};

} // namespace convergent_unroll::report

#endif
