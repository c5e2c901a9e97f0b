//===- LoadMotion.cpp - May this load run earlier? ------------------------===//

#include "ConvergentUnroll/Analysis/Motion/LoadMotion.h"
#include "ConvergentUnroll/Analysis/Memory/AddressDistance.h"
#include "ConvergentUnroll/Analysis/Memory/IvdepCopies.h"
#include "ConvergentUnroll/Analysis/Threads/ArgumentUse.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScopedNoAliasAA.h"
#include "llvm/Analysis/TypeBasedAliasAnalysis.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace convergent_unroll;

/// Whether \p F is an intrinsic that may return another name for a pointer that
/// LLVM believes it keeps no copy of, as `mapa` does for shared memory.
static bool hidesCopies(const Function &F) {
  return F.isTargetIntrinsic() && F.getReturnType()->isPtrOrPtrVectorTy() &&
         any_of(F.args(),
                [](const Argument &Arg) { return Arg.hasNoCaptureAttr(); });
}

MotionFacts::MotionFacts(Function &F, FunctionAnalysisManager &FAM,
                         OperationInfo &Ops, const WriteEffects &Published,
                         const Loop *Repeated)
    : Published(Published.get()), F(F), FAM(FAM), Ops(Ops),
      WrittenNearby(Published.getOwn()),
      OutsideSync(Published.getOutsideSync()), Repeated(Repeated),
      HasHiddenCopies(any_of(*F.getParent(), hidesCopies)) {
  if (!Repeated)
    return;
  for (const BasicBlock *BB : Repeated->blocks())
    for (const Instruction &I : *BB)
      if (const auto *Declaration = dyn_cast<NoAliasScopeDeclInst>(&I))
        IterationScopes.insert(Declaration->getScopeList()->getOperand(0));
}

/// Two arguments count as two arrays here. A write through the other one must
/// still be shown to miss the load, as any write of the thread's own must.
bool MotionFacts::mayBeWrittenByPartner(const Value *Ptr) const {
  if (getMemorySpace(Ptr, Ops.getTarget(F)) == MemorySpace::Private)
    return false;
  return all_of(getObjects(Ptr), IsaPred<Argument, GlobalVariable>)
             ? WrittenNearby.containsObjectOf(Ptr)
             : WrittenNearby.mayContain(Ptr);
}

/// LLVM tells a pointer of unknown origin from objects that it thinks have not
/// escaped, both in its alias analysis and in the scopes that its inliner
/// writes.
bool MotionFacts::misleadsLLVM(const MemoryLocation &A,
                               const MemoryLocation &B) const {
  auto HasKnownOrigin = [](const MemoryLocation &Access) {
    return all_of(getObjects(Access.Ptr),
                  IsaPred<Argument, GlobalVariable, AllocaInst>);
  };
  return HasHiddenCopies && !(HasKnownOrigin(A) && HasKnownOrigin(B));
}

/// Programs do read an object as one type after writing it as another, and
/// LLVM lets them where it sees that the addresses overlap.
static void dropTypesWithinOneObject(MemoryLocation &A, MemoryLocation &B) {
  if (!A.AATags.TBAA || !B.AATags.TBAA)
    return;
  SmallVector<const Value *, 4> Objects = getObjects(A.Ptr);
  if (any_of(getObjects(B.Ptr), [&](const Value *Object) {
        return is_contained(Objects, Object);
      }))
    A.AATags.TBAA = B.AATags.TBAA = nullptr;
}

/// Types, and `__restrict__` on an inlined function that holds the loop, are
/// the parts of alias analysis that hold between iterations.
bool MotionFacts::areApartByMetadata(MemoryLocation A, MemoryLocation B) {
  // Programs give dynamic shared memory one type after another.
  if (mayBeDynamicShared(A.Ptr, Ops.getTarget(F)) || misleadsLLVM(A, B))
    return false;
  dropTypesWithinOneObject(A, B);
  for (MDNode **List : {&A.AATags.NoAlias, &B.AATags.NoAlias}) {
    if (!*List)
      continue;
    SmallVector<Metadata *> Lasting((*List)->operands());
    erase_if(Lasting, [&](Metadata *S) { return IterationScopes.contains(S); });
    *List = MDNode::get(F.getContext(), Lasting);
  }
  SimpleAAQueryInfo Query(FAM.getResult<AAManager>(F));
  return FAM.getResult<TypeBasedAA>(F).alias(A, B, Query, nullptr) ==
             AliasResult::NoAlias ||
         FAM.getResult<ScopedNoAliasAA>(F).alias(A, B, Query, nullptr) ==
             AliasResult::NoAlias;
}

void LoadMotion::pass(const Instruction &I, const Operation &Op,
                      unsigned Iteration) {
  if (Op.ReadsClock)
    Clock = &I;
  if (Op.Publishes == Publication::Anyone)
    Acquire = &I;
  else if (Op.Publishes != Publication::None)
    Barrier = &I;
  else if (Op.Ties != Scope::Thread)
    Meeting = &I;
  if (Op.Memory == Writes::Nothing)
    return;
  if (auto *Known = Writers.find(&I); Known != Writers.end()) {
    Known->second.LastIteration = Iteration;
    return;
  }
  Writer W{WrittenMemory(Facts.Ops.getTarget(Facts.F)), getPlainWrite(I, Op),
           Iteration, Iteration};
  W.Objects.add(I, Op);
  Writers.insert({&I, std::move(W)});
}

void LoadMotion::passLoop() {
  PassesAnyIteration = true;
  for (const BasicBlock *BB : Facts.Repeated->blocks())
    for (const Instruction &I : *BB)
      pass(I, Facts.Ops.describe(I), 0);
}

bool LoadMotion::missesInSameIteration(const Instruction &Load,
                                       const MemoryLocation &Read,
                                       const Instruction &Write,
                                       const Writer &W) {
  if (areIndependentCopies(Load, Write))
    return true;
  const Target &T = Facts.Ops.getTarget(Facts.F);
  if (mayBeDynamicShared(Read.Ptr, T) &&
      (!W.Location || getObjects(Read.Ptr).size() != 1 ||
       getObjects(Read.Ptr) != getObjects(W.Location->Ptr)))
    return false;
  // What an unknown call writes is not for its attributes to say: asm has none
  // unless its author thought of them.
  if (!W.Location && !isa<AtomicRMWInst, AtomicCmpXchgInst, StoreInst>(Write))
    return false;
  MemoryLocation A = Read;
  MemoryLocation B = W.Location ? *W.Location : MemoryLocation::get(&Write);
  dropTypesWithinOneObject(A, B);
  return !Facts.misleadsLLVM(A, B) &&
         Facts.FAM.getResult<AAManager>(Facts.F).isNoAlias(A, B);
}

bool LoadMotion::misses(const Instruction &Load, const MemoryLocation &Read,
                        unsigned Iteration, const Instruction &Write,
                        const Writer &W) {
  if (!W.Objects.mayContain(Read.Ptr) ||
      (W.Location && Facts.areApartByMetadata(Read, *W.Location)))
    return true;
  if (PassesAnyIteration)
    return false;
  if (W.FirstIteration > Iteration)
    return true;
  if (W.LastIteration >= Iteration &&
      !missesInSameIteration(Load, Read, Write, W))
    return false;

  unsigned Farthest = Iteration - W.FirstIteration;
  if (Farthest == 0 ||
      (Facts.Promises && Farthest < Facts.Promises->getSafelen(Load, Write)))
    return true;
  auto &SE = Facts.FAM.getResult<ScalarEvolutionAnalysis>(Facts.F);
  return W.Location &&
         all_of(seq_inclusive(1U, Farthest), [&](unsigned Distance) {
           return missesEarlierAccess(Read, *W.Location, Distance,
                                      *Facts.Repeated, Facts.PositiveSteps, SE);
         });
}

bool LoadMotion::isUnshared(const Instruction &I, const Operation &Op) const {
  std::optional<MemoryLocation> Read = getPlainRead(I, Op),
                                Write = getPlainWrite(I, Op);
  auto IsNeverRead = [&](const Value *Object) {
    const auto *Arg = dyn_cast<Argument>(Object);
    return isa<AllocaInst>(Object) ||
           (Arg && !ArgumentUse(*Arg, Facts.Ops).IsRead);
  };
  return (Read || Write) && !(Read && Facts.mayBeWrittenByPartner(Read->Ptr)) &&
         (!Write || all_of(getObjects(Write->Ptr), IsNeverRead));
}

std::optional<Obstacle> LoadMotion::findObstacle(const Instruction &Load,
                                                 const Operation &Op,
                                                 unsigned Iteration) {
  std::optional<MemoryLocation> Read = getPlainRead(Load, Op);
  if (!Read)
    return Obstacle{Obstacle::Address, &Load};
  if (Clock)
    return Obstacle{Obstacle::Clock, Clock};
  const Target &T = Facts.Ops.getTarget(Facts.F);
  MemorySpace Space = getMemorySpace(Read->Ptr, T);
  if (Space == MemorySpace::Constant)
    return std::nullopt;
  if (Space == MemorySpace::Generic &&
      !T.isFlat(Read->Ptr->getType()->getPointerAddressSpace()))
    return Obstacle{Obstacle::Address, &Load};
  if (Acquire)
    return Obstacle{Obstacle::Barrier, Acquire};
  if (isInvariantRead(Load, Op))
    return std::nullopt;

  if (Barrier && !Facts.Published)
    return Facts.OutsideSync
               ? Obstacle{Obstacle::OutsideWriter, Facts.OutsideSync}
               : Obstacle{Obstacle::Caller, Barrier};
  if (Barrier && Facts.Published->mayContain(Read->Ptr))
    return Obstacle{Obstacle::Barrier, Barrier};
  for (const auto &[Write, W] : Writers)
    if (!misses(Load, *Read, Iteration, *Write, W))
      return Obstacle{Obstacle::Alias, Write};
  if (Meeting && Facts.mayBeWrittenByPartner(Read->Ptr))
    return Obstacle{Obstacle::Barrier, Meeting};
  return std::nullopt;
}
