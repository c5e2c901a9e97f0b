//===- IterationGraph.cpp - The dependences in a loop's body --------------===//

#include "IterationGraph.h"
#include "ConvergentUnroll/Analysis/Memory/Annotations.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/LoopIterator.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/ValueTracking.h"

using namespace llvm;
using namespace convergent_unroll;

/// Loads and stores are compared in pairs. Beyond this many pairs, each load is
/// compared with only the last stores of the loop.
static constexpr size_t MaxMemoryPairs = 16384;
static constexpr unsigned Never = IvdepPromise::Unlimited;

IterationGraph::IterationGraph(const Loop &L, FunctionAnalysisManager &FAM,
                               const Target &T)
    : L(L) {
  Function &F = *L.getHeader()->getParent();
  LoopInfo &LI = FAM.getResult<LoopAnalysis>(F);
  LoopBlocksRPO Order(LI.getLoopFor(L.getHeader()));
  Order.perform(&LI);
  for (BasicBlock *BB : Order)
    for (Instruction &I : *BB) {
      Numbers[&I] = Nodes.size();
      Nodes.push_back({&I, {}});
    }
  for (const Node &N : Nodes)
    addOperandEdges(*N.Inst);
  for (const BasicBlock *BB : Order)
    addControlEdges(*BB, FAM.getResult<PostDominatorTreeAnalysis>(F));
  addMemoryEdges(FAM, T);
}

/// Leaves out what comes from outside the loop or around an inner loop.
void IterationGraph::addEdge(const Value *From, const Instruction &To,
                             unsigned Distance, DependenceKind Kind) {
  auto Source = Numbers.find(From);
  unsigned Sink = Numbers.at(&To);
  if (Source != Numbers.end() && Distance != Never &&
      (Distance != 0 || Source->second < Sink))
    Nodes[Sink].Inputs.push_back({Source->second, Distance, Kind});
}

void IterationGraph::addOperandEdges(const Instruction &I) {
  const auto *Phi = dyn_cast<PHINode>(&I);
  bool Carries = Phi && Phi->getParent() == L.getHeader();
  for (const Value *Operand : I.operand_values())
    addEdge(Operand, I, Carries ? 1 : 0, DependenceKind::Register);
  if (Phi && !Carries && Phi->getNumIncomingValues() > 1)
    for (const BasicBlock *From : Phi->blocks())
      addEdge(From->getTerminator(), I, 0, DependenceKind::Control);
}

/// Makes accesses and branches wait for the branch that guards them. Guarded
/// arithmetic need not wait, since a pipeline computes both sides.
void IterationGraph::addControlEdges(const BasicBlock &BB,
                                     const PostDominatorTree &PDT) {
  const DomTreeNode *Join = PDT.getNode(&BB)->getIDom();
  for (const BasicBlock *Next : successors(&BB)) {
    unsigned Distance = 0;
    for (const DomTreeNode *N = PDT.getNode(Next);
         N != Join && L.contains(N->getBlock()); N = N->getIDom()) {
      if (N->getBlock() == L.getHeader())
        Distance = 1;
      for (const Instruction &I : *N->getBlock())
        if (I.isTerminator() || I.mayReadOrWriteMemory())
          addEdge(BB.getTerminator(), I, Distance, DependenceKind::Control);
    }
  }
}

/// Whether the two can meet at all, in whichever iterations.
static bool mayShareMemory(const AccessSite &A, const AccessSite &B,
                           BatchAAResults &AA) {
  if (A.Space != B.Space && A.Space != MemorySpace::Generic &&
      B.Space != MemorySpace::Generic)
    return false;
  // Alias scopes may hold within one iteration only; types hold throughout.
  auto Anywhere = [](const AccessSite &Site) {
    AAMDNodes Types;
    Types.TBAA = Site.Inst->getMetadata(LLVMContext::MD_tbaa);
    return MemoryLocation::getBeforeOrAfter(
        getUnderlyingObject(Site.Pointer, /*MaxLookup=*/0), Types);
  };
  return AA.alias(Anywhere(A), Anywhere(B)) != AliasResult::NoAlias;
}

/// After how many iterations \p Load first reads what \p Store wrote, if known.
static std::optional<unsigned> findDistance(const AccessSite &Store,
                                            const AccessSite &Load,
                                            const Loop &L,
                                            ScalarEvolution &SE) {
  if (Store.Pointer->getType() != Load.Pointer->getType())
    return std::nullopt;
  const SCEV *Written = SE.getSCEV(Store.Pointer);
  const auto *Ahead = dyn_cast<SCEVConstant>(
      SE.getMinusSCEV(Written, SE.getSCEV(Load.Pointer)));
  if (!Ahead || Ahead->getAPInt().getSignificantBits() > 32)
    return std::nullopt;
  // They overlap once the load has moved by more than Low and less than High.
  int64_t Low = Ahead->getAPInt().getSExtValue() - Load.Size;
  int64_t High = Ahead->getAPInt().getSExtValue() + Store.Size;
  if (SE.isLoopInvariant(Written, &L))
    return Low < 0 && High > 0 ? 1 : Never;

  const auto *Moving = dyn_cast<SCEVAddRecExpr>(Written);
  if (!Moving || Moving->getLoop() != &L || !Moving->isAffine())
    return std::nullopt;
  const auto *Step = dyn_cast<SCEVConstant>(Moving->getStepRecurrence(SE));
  // An unknown stride is taken not to be zero.
  if (!Step || Step->getAPInt().getSignificantBits() > 32)
    return Ahead->isZero() ? std::optional(Never) : std::nullopt;
  int64_t Stride = Step->getAPInt().getSExtValue();
  if (Stride < 0)
    std::tie(Stride, Low, High) = std::tuple(-Stride, -High, -Low);
  int64_t Distance = (std::max<int64_t>(Low, 0) / Stride) + 1;
  return Distance * Stride < High ? Distance : Never;
}

void IterationGraph::addMemoryEdges(FunctionAnalysisManager &FAM,
                                    const Target &T) {
  SmallVector<AccessSite> Loads;
  SmallVector<AccessSite> Stores;
  for (const Node &N : Nodes)
    for (const AccessSite &Site : getAccessSites(*N.Inst, T)) {
      if (Site.Kind != AccessKind::Store)
        Loads.push_back(Site);
      if (Site.Kind != AccessKind::Load)
        Stores.push_back(Site);
    }

  Function &F = *L.getHeader()->getParent();
  BatchAAResults AA(FAM.getResult<AAManager>(F));
  ScalarEvolution &SE = FAM.getResult<ScalarEvolutionAnalysis>(F);
  IvdepInfo Ivdep(L);
  for (const AccessSite &Load : Loads)
    for (const AccessSite &Store :
         ArrayRef(Stores).take_back(divideCeil(MaxMemoryPairs, Loads.size()))) {
      if (!mayShareMemory(Store, Load, AA))
        continue;
      std::optional<unsigned> Distance = findDistance(Store, Load, L, SE);
      DependenceKind Kind =
          Distance ? DependenceKind::Memory : DependenceKind::PossibleMemory;
      addEdge(Store.Inst, *Load.Inst,
              std::max(Distance.value_or(1),
                       Ivdep.getSafelen(*Store.Inst, *Load.Inst)),
              Kind);
      if (Numbers.at(Store.Inst) < Numbers.at(Load.Inst) &&
          AA.alias(Store.getLocation(), Load.getLocation()) !=
              AliasResult::NoAlias)
        addEdge(Store.Inst, *Load.Inst, 0, Kind);
    }
}
