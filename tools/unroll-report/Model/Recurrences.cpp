//===- Recurrences.cpp - The dependence that bounds a loop ----------------===//
//
// Finds the cycle of the iteration graph with the largest ratio of latency to
// distance. A cycle beats the ratio R exactly if its length is positive when
// each edge measures latency - R * distance, and Bellman-Ford finds such a one.
//
//===----------------------------------------------------------------------===//

#include "Recurrences.h"
#include "Channels.h"
#include "ConvergentUnroll/Analysis/Source/FpgaDirectives.h"
#include "ConvergentUnroll/Target/Fpga.h"
#include "FpgaLatency.h"
#include "IterationGraph.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace convergent_unroll;

using Edge = IterationGraph::Edge;
/// Each edge leads to the start of the next.
using EdgeCycle = std::vector<const Edge *>;

/// \p Raised has, for each node, the edge that last lengthened the path to it.
/// Gives a cycle among those edges, or nothing.
static EdgeCycle findCycle(ArrayRef<const Edge *> Raised) {
  std::vector<size_t> Search(Raised.size(), Raised.size());
  for (size_t Start = 0; Start != Raised.size(); ++Start) {
    size_t N = Start;
    for (; Raised[N] && Search[N] == Raised.size(); N = Raised[N]->From)
      Search[N] = Start;
    if (Search[N] != Start)
      continue;
    EdgeCycle Found = {Raised[N]};
    while (Found.back()->From != N)
      Found.push_back(Raised[Found.back()->From]);
    std::reverse(Found.begin(), Found.end());
    return Found;
  }
  return {};
}

static EdgeCycle findSlowerCycle(const IterationGraph &Graph,
                                 ArrayRef<double> Weights, double Ratio) {
  // Keeps rounding errors from passing for a longer path.
  constexpr double Margin = 1e-6;
  std::vector<double> Longest(Weights.size());
  std::vector<const Edge *> Raised(Weights.size());
  for (bool Changed = true; std::exchange(Changed, false);) {
    for (auto [Number, Node] : enumerate(Graph.nodes()))
      for (const Edge &E : Node.Inputs) {
        double Length =
            Longest[E.From] + Weights[E.From] - (Ratio * E.Distance);
        if (Length > Longest[Number] + Margin) {
          Longest[Number] = Length;
          Raised[Number] = &E;
          Changed = true;
        }
      }
    if (EdgeCycle Found = findCycle(Raised); !Found.empty())
      return Found;
  }
  return {};
}

static EdgeCycle findSlowestCycle(const IterationGraph &Graph,
                                  ArrayRef<double> Weights) {
  EdgeCycle Slowest;
  for (double Ratio = 0;;) {
    EdgeCycle Slower = findSlowerCycle(Graph, Weights, Ratio);
    if (Slower.empty())
      return Slowest;
    Slowest = std::move(Slower);
    double Weight = 0;
    double Distance = 0;
    for (const Edge *E : Slowest) {
      Weight += Weights[E->From];
      Distance += E->Distance;
    }
    Ratio = Weight / Distance;
  }
}

static bool isInRegisters(const AccessSite &Site) {
  return getMemoryAttributes(findAccessedObject(*Site.Pointer)).InRegisters;
}

static unsigned getLatency(Instruction &I, const Target &T) {
  if (getChannelOperation(I))
    return ChannelLatency;
  auto Sites = getAccessSites(I, T);
  unsigned Latency = Sites.empty() ? getFpgaLatency(I) : 0;
  for (const AccessSite &Site : Sites)
    Latency += isInRegisters(Site) ? 0 : getFpgaLatency(Site.Space);
  return Latency;
}

static std::string describe(Instruction &I, const Target &T) {
  if (auto Sites = getAccessSites(I, T); !Sites.empty()) {
    static constexpr const char *Verbs[] = {"load from", "store to",
                                            "atomic update of"};
    static constexpr const char *Spaces[] = {"", " global", " constant",
                                             " shared", " private"};
    const AccessSite &Site = Sites.front();
    bool IsLocal =
        Site.Space == MemorySpace::Shared && mayTargetFpga(*I.getModule());
    const std::string Memory =
        (IsLocal ? " local" : Spaces[to_underlying(Site.Space)]) +
        std::string(" memory");
    const Value *Object = findAccessedObject(*Site.Pointer);
    return std::string(Verbs[to_underlying(Site.Kind)]) +
           (isInRegisters(Site) ? " the registers of" : Memory) +
           (Object && Object->hasName() ? " " + nameObject(Object) : "");
  }
  if (std::optional<ChannelOperation> Op = getChannelOperation(I))
    return (Op->Writes ? "write to channel " : "read from channel ") +
           nameObject(findAccessedObject(*Op->Channel));
  if (auto *Call = dyn_cast<CallBase>(&I); Call && Call->getCalledFunction())
    return "call of '" + demangle(Call->getCalledFunction()->getName()) + "'";
  if (isa<GetElementPtrInst>(I))
    return "address";
  if (isa<CmpInst>(I))
    return "compare";
  return I.isTerminator() ? "branch" : I.getOpcodeName();
}

static bool isStep(const Instruction &I) {
  return I.isTerminator()
             ? I.getNumSuccessors() > 1
             : !isa<PHINode, FreezeInst, CastInst>(I) || getFpgaLatency(I) != 0;
}

std::optional<Recurrence> convergent_unroll::findBoundingRecurrence(
    const Loop &L, FunctionAnalysisManager &FAM, const Target &T) {
  auto &SE =
      FAM.getResult<ScalarEvolutionAnalysis>(*L.getHeader()->getParent());
  auto Counts = [&](Instruction &I) {
    return SE.isSCEVable(I.getType()) && isa<SCEVAddRecExpr>(SE.getSCEV(&I));
  };
  // When two cycles are equally slow, prefer the one that is not a counter.
  constexpr double TieBreak = 1e-4;
  IterationGraph Graph(L, FAM, T);
  std::vector<double> Weights;
  for (const IterationGraph::Node &N : Graph.nodes())
    Weights.push_back(
        getLatency(*N.Inst, T) +
        (N.Inst->isTerminator() || Counts(*N.Inst) ? 0 : TieBreak));

  EdgeCycle Slowest = findSlowestCycle(Graph, Weights);
  std::rotate(
      Slowest.begin(),
      min_element(Slowest, [](const Edge *A,
                              const Edge *B) { return A->From < B->From; }),
      Slowest.end());

  Recurrence R = {{}, /*Distance=*/0, 0, nullptr, /*IsCounter=*/true};
  unsigned LoadLatency = 0;
  for (const Edge *E : Slowest) {
    Instruction &I = *Graph.nodes()[E->From].Inst;
    unsigned Latency = getLatency(I, T);
    R.Distance += E->Distance;
    R.Latency += Latency;
    R.IsCounter &= Counts(I);
    if (isStep(I))
      R.Chain.push_back({&I, describe(I, T), Latency, E->Kind});
    if (I.mayReadFromMemory() && !getAccessSites(I, T).empty() &&
        Latency > LoadLatency)
      std::tie(R.Load, LoadLatency) = std::tuple(&I, Latency);
  }
  if (R.Chain.empty())
    return std::nullopt;
  return R;
}

unsigned convergent_unroll::getSourceDistance(const Recurrence &R,
                                              const Loop &L, unsigned Copies) {
  using Operation = std::tuple<unsigned, unsigned, unsigned>;
  auto InSource = [](const Instruction &I) {
    const DebugLoc &Place = I.getDebugLoc();
    return Operation(I.getOpcode(), Place ? Place.getLine() : 0,
                     Place ? Place.getCol() : 0);
  };
  // A step that occurs N times shows that the chain goes round the cycle of
  // the source N times.
  DenseMap<Operation, unsigned> Repeats;
  Operation Step;
  unsigned Rounds = 0;
  for (const RecurrenceStep &S : R.Chain)
    if (++Repeats[InSource(*S.Inst)] > Rounds)
      std::tie(Step, Rounds) = std::pair(InSource(*S.Inst), Rounds + 1);

  // The optimiser may have merged the step's copies, as it does a reduction's.
  unsigned Kept = 0;
  for (const BasicBlock *BB : L.blocks())
    Kept += count_if(*BB,
                     [&](const Instruction &I) { return InSource(I) == Step; });
  return divideCeil(R.Distance * std::min(Copies, Kept), std::max(Rounds, 1U));
}
