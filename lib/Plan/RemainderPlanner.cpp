//===- RemainderPlanner.cpp - When a remainder is safe --------------------===//
//
// With 3 and 4 iterations left and a count of 4, one thread would enter the
// remainder and its partner the main loop, and they would run iteration 0 in
// different copies. So all tied threads must make the same choice each time.
//
//===----------------------------------------------------------------------===//

#include "ConvergentUnroll/Plan/RemainderPlanner.h"
#include "ConvergentUnroll/Plan/Lookahead.h"
#include "llvm/Analysis/LoopInfo.h"

using namespace llvm;
using namespace convergent_unroll;

namespace {

class RemainderPlanner {
public:
  RemainderPlanner(Loop &L, ArrayRef<LoopExit> Exits, LoopPlan &Plan,
                   ModuleFacts &Facts, Hoisting &Preheaders)
      : L(L), F(*L.getHeader()->getParent()), Exits(Exits), Plan(Plan),
        Facts(Facts), Preheaders(Preheaders), T(Facts.Ops.getTarget(F)),
        SE(Facts.FAM.getResult<ScalarEvolutionAnalysis>(F)) {}

  void plan();

private:
  using TestMaker = function_ref<std::optional<GuardTest>(const Lookahead &)>;

  bool foreseeAllExits();
  bool accept(Reason Why, TestMaker MakeTest);
  bool acceptOwnValues(Reason Why);
  bool acceptIfUniform(Group Threads, Reason Why);
  bool acceptIfWarpsFitRows();
  bool agreeInWarp();
  bool needsWholeWarp();
  GuardTest testOwnValues(const Lookahead &Counter);
  std::optional<GuardTest> testWholeBlock(const Lookahead &Counter);
  std::optional<GuardTest> spreadOverBlock(const Lookahead &Counter,
                                           SpreadFinder::CoordinateReader Read);
  const SCEV *readCoordinate(Coordinate C);
  const Value *findVaryingValue(const Lookahead &Counter, Group Threads);

  Loop &L;
  Function &F;
  ArrayRef<LoopExit> Exits;
  LoopPlan &Plan;
  ModuleFacts &Facts;
  Hoisting &Preheaders;
  const Target &T;
  ScalarEvolution &SE;
  /// For each exit, the ways to foresee it.
  SmallVector<SmallVector<LookaheadSet, 3>, 1> Ways;
};

} // namespace

bool RemainderPlanner::foreseeAllExits() {
  SmallVector<BasicBlock *> ExitingBlocks;
  L.getExitingBlocks(ExitingBlocks);
  for (const LoopExit &Exit : Exits) {
    Ways.push_back(findLookaheads(L, Exit, Plan.Count, SE));
    if (!Ways.back().empty())
      erase(ExitingBlocks, Exit.Branch->getParent());
  }
  if (!ExitingBlocks.empty())
    Plan.Culprit = ExitingBlocks[0]->getTerminator();
  return !Exits.empty() && ExitingBlocks.empty();
}

/// Takes, for each exit, the first way that \p MakeTest can make tests of.
bool RemainderPlanner::accept(Reason Why, TestMaker MakeTest) {
  SmallVector<GuardTest, 1> Tests;
  for (ArrayRef<LookaheadSet> OfExit : Ways) {
    size_t Before = Tests.size();
    auto Add = [&](const Lookahead &Counter) {
      std::optional<GuardTest> Test = MakeTest(Counter);
      if (Test)
        Tests.push_back(*Test);
      else
        Tests.truncate(Before);
      return Test.has_value();
    };
    if (none_of(OfExit,
                [&](const LookaheadSet &Way) { return all_of(Way, Add); }))
      return false;
  }
  for (GuardTest &Test : Tests) {
    const SCEV *Step = Test.Counter.Step;
    unsigned Bits = Step->getType()->getIntegerBitWidth();
    Test.Conditions.push_back({false, SE.getOne(Step->getType()), Step});
    Test.Conditions.push_back(
        {false, Step,
         SE.getConstant(APInt::getSignedMaxValue(Bits).udiv(Plan.Count))});
  }
  Plan.Guard.Tests = std::move(Tests);
  Plan.Guard.ByVote = Why == Reason(Proof::Vote);
  Plan.Exits.clear();
  Plan.decide(Form::Remainder, Plan.Count, Why);
  return true;
}

GuardTest RemainderPlanner::testOwnValues(const Lookahead &Counter) {
  const SCEV *Zero = SE.getZero(Counter.Step->getType());
  return {Counter, {Counter.First, Zero}, {Counter.Bound, Zero}, {}};
}

bool RemainderPlanner::acceptOwnValues(Reason Why) {
  return accept(
      Why, [&](const Lookahead &Counter) { return testOwnValues(Counter); });
}

const Value *RemainderPlanner::findVaryingValue(const Lookahead &Counter,
                                                Group Threads) {
  Uniformity &Uniform = Facts.Uniform.get(F, Threads);
  for (const SCEV *S : {Counter.Bound, Counter.First, Counter.Step})
    if (const Value *Varying =
            Uniform.findVaryingValue(S, L.getLoopPreheader()))
      return Varying;
  return nullptr;
}

bool RemainderPlanner::acceptIfUniform(Group Threads, Reason Why) {
  return accept(Why, [&](const Lookahead &Counter) {
    return findVaryingValue(Counter, Threads)
               ? std::nullopt
               : std::optional(testOwnValues(Counter));
  });
}

/// Null if the target has no way to read it here.
const SCEV *RemainderPlanner::readCoordinate(Coordinate C) {
  if (auto Required = T.getRequiredBlockSize();
      Required && C.What == Coordinate::BlockSize)
    return SE.getConstant(Type::getInt32Ty(F.getContext()),
                          (*Required)[C.Dimension]);
  Value *Read = Preheaders.readCoordinate(L, C, T);
  return Read ? SE.getSCEV(Read) : nullptr;
}

bool RemainderPlanner::acceptIfWarpsFitRows() {
  auto IsUniform = [&](const LookaheadSet &Way) {
    return none_of(Way, [&](const Lookahead &Counter) {
      return findVaryingValue(Counter, Group::WarpInOneRow);
    });
  };
  if (!T.getWarpSize() || !all_of(Ways, [&](ArrayRef<LookaheadSet> OfExit) {
        return any_of(OfExit, IsUniform);
      }))
    return false;
  const SCEV *Width = readCoordinate({Coordinate::BlockSize});
  if (!Width || (isa<SCEVConstant>(Width) &&
                 SE.getMinTrailingZeros(Width) < Log2_32(*T.getWarpSize())))
    return false;
  Plan.Guard.BlockWidth = Width;
  return acceptIfUniform(Group::WarpInOneRow, Proof::SameIfWarpsFitRows);
}

/// Whether every iteration runs an operation that all lanes of the warp must.
bool RemainderPlanner::needsWholeWarp() {
  const auto &DT = Facts.FAM.getResult<DominatorTreeAnalysis>(F);
  return any_of(L.blocks(), [&](const BasicBlock *BB) {
    return DT.dominates(BB, L.getLoopLatch()) &&
           any_of(*BB, [&](const Instruction &I) {
             return Facts.Ops.describe(I).NeedsWholeWarp;
           });
  });
}

bool RemainderPlanner::agreeInWarp() {
  if (acceptIfUniform(Group::Warp, Proof::SameInWarp))
    return true;
  // Equal trip counts do not make equal starts or bounds, so go by the count
  // itself.
  if (Exits.size() == 1 && needsWholeWarp()) {
    if (std::optional<Lookahead> ByCount =
            findLookaheadByCount(L, Exits[0], SE)) {
      Ways = {{{*ByCount}}};
      return acceptOwnValues(Proof::WholeWarpOperation);
    }
  }
  // A new convergent call would need a token of its own.
  if (T.hasActiveLaneVote() && !Facts.usesConvergenceTokens(F))
    return acceptOwnValues(Proof::Vote);
  return acceptIfWarpsFitRows();
}

/// Compares the block's greatest counter with its least bound.
std::optional<GuardTest>
RemainderPlanner::spreadOverBlock(const Lookahead &Counter,
                                  SpreadFinder::CoordinateReader Read) {
  Uniformity &Block = Facts.Uniform.get(F, Group::Block);
  if (!Block.isUniform(Counter.Step, L.getLoopPreheader()))
    return std::nullopt;
  SpreadFinder Finder(L.getLoopPreheader(), Block, Facts.Ops, SE, Read);
  GuardTest Test{Counter, {}, {}, {}};
  for (auto [Own, OfBlock] : {std::pair(Counter.First, &Test.First),
                              std::pair(Counter.Bound, &Test.Bound)}) {
    std::optional<Spread> Found = Finder.find(Own);
    if (!Found)
      return std::nullopt;
    Finder.requireNoWrap(*OfBlock = *Found, Counter.IsSigned);
  }
  append_range(Test.Conditions, Finder.getConditions());

  // A main loop that can never run is worth less than kept exits.
  const SCEV *Last = SE.getAddExpr(
      SE.getAddExpr(Test.First.Base, Test.First.Width),
      SE.getMulExpr(Counter.Step,
                    SE.getConstant(Counter.Step->getType(),
                                   Plan.Count - 1 - Counter.AtLatch)));
  auto AtLeast = Counter.IsSigned ? ICmpInst::ICMP_SGE : ICmpInst::ICMP_UGE;
  auto NeverHolds = [&](const SpreadFinder::Condition &C) {
    return SE.isKnownPredicate(
        C.IsSigned ? ICmpInst::ICMP_SGT : ICmpInst::ICMP_UGT, C.Low, C.High);
  };
  if (SE.isKnownPredicate(AtLeast, Last, Test.Bound.Base) ||
      any_of(Test.Conditions, NeverHolds))
    return std::nullopt;
  return Test;
}

std::optional<GuardTest>
RemainderPlanner::testWholeBlock(const Lookahead &Counter) {
  auto Number = [&](unsigned Value) {
    return SE.getConstant(Type::getInt32Ty(F.getContext()), Value);
  };
  // A test that fails even in a block of two threads is no use in any.
  auto InSmallBlock = [&](Coordinate C) {
    return Number(C.What == Coordinate::BlockSize ? 2 : 0);
  };
  // If the block's size cannot be read, the largest that can launch will do.
  auto InRealBlock = [&](Coordinate C) {
    const SCEV *Value = readCoordinate(C);
    std::optional<unsigned> Largest = T.getMaxBlockThreads();
    return !Value && C.What == Coordinate::BlockSize && Largest
               ? Number(*Largest)
               : Value;
  };
  if (!spreadOverBlock(Counter, InSmallBlock))
    return std::nullopt;
  return spreadOverBlock(Counter, InRealBlock);
}

void RemainderPlanner::plan() {
  LoopScope Tied = Plan.Tied;
  if (!foreseeAllExits()) {
    Plan.decide(Form::ExitsKept, Plan.Count, Unsafe::NoTripCount);
    return;
  }
  if (Tied.Ties <= Scope::NamedLanes) {
    acceptOwnValues(Tied.Widest ? Proof::NamedLanes : Proof::NoTies);
    return;
  }
  if (acceptIfUniform(Group::Block, Proof::SameInBlock) ||
      (Tied.Ties == Scope::Warp && agreeInWarp()) ||
      accept(Proof::BlockBound,
             [&](const Lookahead &Counter) { return testWholeBlock(Counter); }))
    return;

  for (ArrayRef<LookaheadSet> OfExit : Ways)
    for (const Lookahead &Counter : OfExit.front())
      if (const Value *Varying = findVaryingValue(Counter, Group::Block))
        Plan.Culprit = Varying;
  assert(Plan.Culprit && "uniform counters would have been accepted");
  Plan.decide(Form::ExitsKept, Plan.Count, Unsafe::TripsMayDiffer);
}

void convergent_unroll::planGuard(Loop &L, ArrayRef<LoopExit> Exits,
                                  LoopPlan &Plan, ModuleFacts &Facts,
                                  Hoisting &Preheaders) {
  RemainderPlanner(L, Exits, Plan, Facts, Preheaders).plan();
}
