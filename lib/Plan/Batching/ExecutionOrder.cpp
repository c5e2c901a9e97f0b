//===- ExecutionOrder.cpp - Code as a list of steps -----------------------===//

#include "ConvergentUnroll/Plan/Batching/ExecutionOrder.h"
#include "ConvergentUnroll/Analysis/TripCount/ConstantTrips.h"
#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace convergent_unroll;

namespace {

struct StepLister {
  OperationInfo &Ops;
  const LoopInfo &LI;
  ScalarEvolution &SE;
  const Loop *Home;

  std::vector<CodeStep> Steps = {};
  SmallVector<std::pair<BranchInst *, bool>, 0> Path = {};
  SmallPtrSet<const BasicBlock *, 16> Listed = {};

  void addBlock(BasicBlock &BB, CodeStep::Kind What);
  void addBranches(BasicBlock &From, const BasicBlock *Join);
  void addRest(BasicBlock &From, BasicBlock &Join);
  void addExit(BasicBlock &From, bool StaysIf);
};

} // namespace

void StepLister::addBlock(BasicBlock &BB, CodeStep::Kind What) {
  Listed.insert(&BB);
  for (Instruction &I : BB) {
    Operation Op = Ops.describe(I);
    // A loop's heart must stay in its header, which a conditional load would
    // split.
    bool Continues = Op.Continues && !isa<ConvergenceControlInst>(I);
    Steps.push_back(
        {Continues ? What : CodeStep::MayNotContinue, &I, Op, Path});
  }
}

/// Adds the blocks after \p From that only one path leads to.
void StepLister::addBranches(BasicBlock &From, const BasicBlock *Join) {
  auto *Branch = dyn_cast<BranchInst>(From.getTerminator());
  if (!Branch)
    return;
  for (unsigned Side : seq(Branch->getNumSuccessors())) {
    BasicBlock *BB = Branch->getSuccessor(Side);
    if (BB == Join || LI.getLoopFor(BB) != Home || !BB->getSinglePredecessor())
      continue;
    size_t Depth = Path.size();
    if (Branch->isConditional())
      Path.push_back({Branch, Side == 0});
    addBlock(*BB, CodeStep::OnPath);
    addBranches(*BB, Join);
    Path.truncate(Depth);
  }
}

void StepLister::addExit(BasicBlock &From, bool StaysIf) {
  if (isa<BranchInst>(From.getTerminator()))
    Steps.push_back({CodeStep::Exit, From.getTerminator(), {}, {}, StaysIf});
  else
    Steps.push_back({CodeStep::MayNotContinue});
}

/// Adds whatever else can run between \p From and \p Join.
void StepLister::addRest(BasicBlock &From, BasicBlock &Join) {
  df_iterator_default_set<BasicBlock *> Between;
  Between.insert(&From);
  SmallVector<BasicBlock *> Blocks;
  copy(inverse_depth_first_ext(&Join, Between), std::back_inserter(Blocks));
  auto Stays = [&](BasicBlock *Next) {
    return Next != &From && Between.contains(Next);
  };

  for (BasicBlock *BB : drop_begin(Blocks)) {
    if (headsUnboundedLoop(*BB, LI, SE) || !all_of(successors(BB), Stays))
      Steps.push_back({CodeStep::MayNotContinue});
    if (!Listed.contains(BB))
      addBlock(*BB, CodeStep::Sometimes);
  }
  if (!all_of(successors(&From), Stays))
    addExit(From, Stays(*succ_begin(&From)));
}

std::vector<CodeStep>
convergent_unroll::listSteps(BasicBlock &First, BasicBlock &Last,
                             OperationInfo &Ops, FunctionAnalysisManager &FAM) {
  Function &F = *First.getParent();
  const auto &LI = FAM.getResult<LoopAnalysis>(F);
  const auto &DT = FAM.getResult<DominatorTreeAnalysis>(F);
  assert(DT.dominates(&First, &Last) && "the code has another way in");
  const Loop *Home = LI.getLoopFor(&Last);
  StepLister Lister{Ops, LI, FAM.getResult<ScalarEvolutionAnalysis>(F), Home};

  SmallVector<BasicBlock *> Dominators;
  for (const DomTreeNode *Node = DT[&Last]; Node != DT[&First]->getIDom();
       Node = Node->getIDom())
    if (LI.getLoopFor(Node->getBlock()) == Home)
      Dominators.push_back(Node->getBlock());
  while (!Dominators.empty()) {
    BasicBlock &BB = *Dominators.pop_back_val();
    Lister.addBlock(BB, CodeStep::Always);
    if (Dominators.empty())
      break;
    Lister.addBranches(BB, Dominators.back());
    Lister.addRest(BB, *Dominators.back());
  }
  if (Home && Home->getLoopLatch() == &Last && Home->isLoopExiting(&Last))
    Lister.addExit(Last, Home->contains(*succ_begin(&Last)));
  return std::move(Lister.Steps);
}
