//===- Uniformity.cpp - What threads have in common -----------------------===//

#include "ConvergentUnroll/Analysis/Threads/Uniformity.h"
#include "ConvergentUnroll/Analysis/Threads/CallSites.h"
#include "ConvergentUnroll/Analysis/Threads/StableLoads.h"
#include "llvm/Analysis/CycleAnalysis.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/IR/Dominators.h"

using namespace llvm;
using namespace convergent_unroll;

Uniformity &UniformityCache::get(Function &F, Group Threads) {
  std::unique_ptr<Uniformity> &Entry = Entries[{&F, Threads}];
  if (!Entry)
    Entry = std::make_unique<Uniformity>(F, Threads, *this);
  return *Entry;
}

const DenseSet<const Value *> &
UniformityCache::getStableLoads(const Function &F) {
  auto [Entry, IsNew] = StableLoads.try_emplace(&F);
  if (IsNew)
    Entry->second = findStableLoads(F, Ops);
  return Entry->second;
}

bool UniformityCache::isUniformArgument(const Argument &Arg, Group Threads) {
  if (Ops.getTarget(*Arg.getParent()).isKernel())
    return true;
  SmallVector<CallBase *> Calls = getAllCalls(*Arg.getParent());
  return !Calls.empty() && !Arg.hasByValAttr() &&
         all_of(Calls, [&](CallBase *Call) {
           auto Entry = Entries.find({Call->getFunction(), Threads});
           bool IsRecursive = Entry != Entries.end() && !Entry->second;
           return !IsRecursive &&
                  get(*Call->getFunction(), Threads)
                      .isUniform(Call->getArgOperand(Arg.getArgNo()),
                                 Call->getParent());
         });
}

Uniformity::Uniformity(Function &F, Group Threads, UniformityCache &Cache)
    : F(F), Threads(Threads), Cache(Cache),
      SE(Cache.FAM.getResult<ScalarEvolutionAnalysis>(F)),
      LI(Cache.FAM.getResult<LoopAnalysis>(F)),
      StableLoads(Cache.getStableLoads(F)),
      Cycles(Cache.FAM.getResult<CycleAnalysis>(F)),
      Differs(F, Cache.FAM.getResult<DominatorTreeAnalysis>(F), LI, Cycles,
              [this](const Value *V) { return classify(V); }) {}

InstructionUniformity Uniformity::classify(const Value *V) {
  auto LikeOperandsIf = [](bool Condition) {
    return Condition ? InstructionUniformity::Default
                     : InstructionUniformity::NeverUniform;
  };
  if (const auto *Arg = dyn_cast<Argument>(V))
    return LikeOperandsIf(Cache.isUniformArgument(*Arg, Threads));
  if (isa<LoadInst>(V))
    return LikeOperandsIf(StableLoads.contains(V));
  if (Threads == Group::WarpInOneRow && V->getType()->isIntegerTy() &&
      isa<BinaryOperator, CallInst>(V) &&
      isBuiltOfRows(SE.getSCEV(const_cast<Value *>(V))))
    return InstructionUniformity::AlwaysUniform;

  Sameness Result = Cache.Ops.describe(*cast<Instruction>(V)).Result;
  if (Result == Sameness::Block ||
      (Result == Sameness::Warp && Threads != Group::Block))
    return InstructionUniformity::AlwaysUniform;
  return LikeOperandsIf(Result == Sameness::SameOperands);
}

/// Whether \p S is made only of launch coordinates that the lanes of a warp
/// within one row share.
bool Uniformity::isBuiltOfRows(const SCEV *S) {
  if (const auto *Leaf = dyn_cast<SCEVUnknown>(S)) {
    std::optional<Coordinate> C = Cache.Ops.getCoordinate(*Leaf->getValue());
    if (!C || C->What == Coordinate::LaneIndex)
      return false;
    return C->Dimension != 0 || (C->What != Coordinate::ThreadIndex &&
                                 C->What != Coordinate::GlobalIndex);
  }
  if (isa<SCEVAddRecExpr>(S) || S->getExpressionSize() > 32)
    return false;
  return isRowQuotient(S) || all_of(S->operands(), [&](const SCEV *Op) {
           return isBuiltOfRows(Op);
         });
}

/// Matches (threadIdx.x + A) / B, where A and B are multiples of the warp size.
bool Uniformity::isRowQuotient(const SCEV *S) {
  const auto *Quotient = dyn_cast<SCEVUDivExpr>(S);
  if (!Quotient || Threads != Group::WarpInOneRow)
    return false;
  unsigned WarpBits = Log2_32(*Cache.Ops.getTarget(F).getWarpSize());
  auto StripExtension = [](const SCEV *E) {
    return isa<SCEVZeroExtendExpr>(E) ? E->operands()[0] : E;
  };
  auto IsX = [&](const SCEV *E, Coordinate::Kind What) {
    const auto *Leaf = dyn_cast<SCEVUnknown>(StripExtension(E));
    auto C = Leaf ? Cache.Ops.getCoordinate(*Leaf->getValue()) : std::nullopt;
    return C && C->What == What && C->Dimension == 0;
  };
  auto IsAligned = [&](const SCEV *E) {
    bool HasWidthAsFactor =
        isa<SCEVMulExpr>(E) && any_of(E->operands(), [&](const SCEV *Factor) {
          return IsX(Factor, Coordinate::BlockSize);
        });
    return isBuiltOfRows(E) &&
           (HasWidthAsFactor || SE.getMinTrailingZeros(E) >= WarpBits);
  };

  const SCEV *Sum = StripExtension(Quotient->getLHS());
  ArrayRef<const SCEV *> Terms = isa<SCEVAddExpr>(Sum) ? Sum->operands() : Sum;
  SmallVector<const SCEV *> Unaligned(
      make_filter_range(Terms, std::not_fn(IsAligned)));
  return IsAligned(Quotient->getRHS()) && Unaligned.size() == 1 &&
         IsX(Unaligned[0], Coordinate::ThreadIndex);
}

bool Uniformity::hasUniformBranch(const BasicBlock &BB) {
  return !Differs.isDivergent(BB.getTerminator());
}

bool Uniformity::hasUniformExits(const Loop &L) {
  return !Differs.hasDivergentExits(L);
}

/// Whether threads together in \p To last ran \p From in the same iteration.
bool Uniformity::leaveTogether(const BasicBlock *From, const BasicBlock *To) {
  for (const Cycle *C = Cycles.getCycle(From); C && !C->contains(To);
       C = C->getParentCycle())
    if (!C->isReducible() || !hasUniformExits(*LI.getLoopFor(C->getHeader())))
      return false;
  return true;
}

bool Uniformity::isUniform(const Value *V, const BasicBlock *At) {
  const auto *I = dyn_cast<Instruction>(V);
  return !Differs.isDivergent(V) && (!I || leaveTogether(I->getParent(), At));
}

const Value *Uniformity::findVaryingValue(const SCEV *S, const BasicBlock *At) {
  const Value *Varying = nullptr;
  struct Visitor {
    function_ref<bool(const SCEV *)> Follow;
    const Value *&Found;
    bool follow(const SCEV *E) const { return Follow(E); }
    bool isDone() const { return Found; }
  };
  auto Follow = [&](const SCEV *E) {
    if (const auto *Leaf = dyn_cast<SCEVUnknown>(E)) {
      if (!isUniform(Leaf->getValue(), At))
        Varying = Leaf->getValue();
    } else if (const auto *Counter = dyn_cast<SCEVAddRecExpr>(E)) {
      const BasicBlock *Header = Counter->getLoop()->getHeader();
      if (!leaveTogether(Header, At))
        Varying = &Header->front();
    }
    return !isRowQuotient(E);
  };
  Visitor V{Follow, Varying};
  visitAll(S, V);
  return Varying;
}
