//===- OperationInfo.cpp - What any instruction means ---------------------===//

#include "ConvergentUnroll/Analysis/Threads/OperationInfo.h"
#include "ConvergentUnroll/Analysis/Memory/MemoryObjects.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/MemoryLocation.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace convergent_unroll;

AnalysisKey OperationAnalysis::Key;

OperationInfo &convergent_unroll::getOperationInfo(Module &M,
                                                   ModuleAnalysisManager &MAM) {
  MAM.registerPass([] { return OperationAnalysis(); });
  return *MAM.getResult<OperationAnalysis>(M).Ops;
}

static Operation arithmetic() {
  Operation Op;
  Op.Ties = Scope::Thread;
  Op.Publishes = Publication::None;
  Op.Result = Sameness::SameOperands;
  Op.Memory = Writes::Nothing;
  Op.Continues = true;
  return Op;
}

bool convergent_unroll::synchronizes(const Instruction &I,
                                     const Operation &Op) {
  return Op.Publishes != Publication::None && !Op.IsFence && !isa<FenceInst>(I);
}

static Publication getPublication(const FenceInst &Fence) {
  SmallVector<StringRef> Names;
  Fence.getContext().getSyncScopeNames(Names);
  StringRef Name = Names[Fence.getSyncScopeID()].split('-').first;
  bool StaysInBlock = is_contained(
      {"singlethread", "wavefront", "subgroup", "workgroup", "block"}, Name);
  return StaysInBlock ? Publication::WithinBlock : Publication::Anyone;
}

static Operation describeAccess(const Instruction &I, const Target &T) {
  Operation Op = arithmetic();
  Op.Result = Sameness::None;
  if (const auto *Fence = dyn_cast<FenceInst>(&I)) {
    Op.Publishes = getPublication(*Fence);
    return Op;
  }
  if (!isa<LoadInst>(I))
    Op.Memory = Writes::PointerArguments;
  if (I.isAtomic() || I.isVolatile()) {
    const Value *Ptr = MemoryLocation::get(&I).Ptr;
    MemorySpace Space = getMemorySpace(Ptr, T);
    if (Space != MemorySpace::Private)
      Op.Publishes = Space == MemorySpace::Shared ? Publication::WithinBlock
                                                  : Publication::Anyone;
  }
  return Op;
}

/// Clang leaves `convergent` off the calls that it makes into a device runtime,
/// though some are collective: `__work_group_reserve_read_pipe`, `__kmpc_*`.
static bool callsDeviceRuntime(const CallBase &Call) {
  const Function *Callee = Call.getCalledFunction();
  return Callee && Callee->isDeclaration() &&
         (Callee->getName().starts_with("__") ||
          Callee->getName().starts_with("omp")) &&
         Target::isDevice(*Callee->getParent());
}

static bool isConvergent(const CallBase &Call) {
  // A built-in that is replaced with an intrinsic leaves its attribute behind.
  if (isa<IntrinsicInst>(Call))
    return Call.getCalledFunction()->isConvergent();
  return Call.isConvergent() || callsDeviceRuntime(Call);
}

/// What the attributes of a call promise, whatever the callee does.
static Operation describeByAttributes(const CallBase &Call) {
  Operation Op;
  Op.Continues = isGuaranteedToTransferExecutionToSuccessor(&Call);
  MemoryEffects Effects =
      Call.getMemoryEffects().getWithoutLoc(IRMemLocation::InaccessibleMem);
  if (Effects.onlyReadsMemory() || Call.isLifetimeStartOrEnd())
    Op.Memory = Writes::Nothing;
  else if (Effects.onlyAccessesArgPointees())
    Op.Memory = Writes::PointerArguments;

  Op.ReadsClock =
      is_contained({Intrinsic::readcyclecounter, Intrinsic::readsteadycounter},
                   Call.getIntrinsicID());

  bool IsIntrinsic = isa<IntrinsicInst>(Call);
  if (isConvergent(Call) && !isa<ConvergenceControlInst>(Call))
    return Op;
  Op.Ties = Scope::Thread;
  if (Call.doesNotAccessMemory() || Call.hasFnAttr(Attribute::NoSync) ||
      (IsIntrinsic && !Call.isVolatile()))
    Op.Publishes = Publication::None;
  // On a GPU even a function that reads no memory can read the thread's index.
  if (IsIntrinsic && Call.doesNotAccessMemory() && !Call.arg_empty() &&
      !Call.getType()->isPointerTy())
    Op.Result = Sameness::SameOperands;
  return Op;
}

/// What \p I writes, as a caller of its function sees it.
static Writes getVisibleWrites(const Instruction &I, Writes Memory,
                               const Target &T) {
  if (Memory != Writes::PointerArguments)
    return Memory;
  Writes Visible = Writes::Nothing;
  for (const Value *Ptr : getWrittenPointers(I)) {
    MemorySpace Space = getMemorySpace(Ptr, T);
    if (Space == MemorySpace::Shared)
      Visible = Writes::Shared;
    else if (!isa<AllocaInst>(getUnderlyingObject(Ptr)))
      return Writes::Anything;
  }
  return Visible;
}

Operation OperationInfo::summarize(const Function &F) {
  // Until the summary is done, its entry describes an unknown operation, which
  // is the safe answer for a recursive call.
  if (auto [It, IsNew] = Summaries.insert({&F, {}}); !IsNew)
    return It->second;

  Operation Summary = arithmetic();
  for (const Instruction &I : instructions(F)) {
    Operation Op = describe(I);
    Summary.Ties = std::max(Summary.Ties, Op.Ties);
    Summary.Publishes = std::max(Summary.Publishes, Op.Publishes);
    Summary.HasPartOnNamedLanes |= Op.namesLanes();
    Summary.ReadsClock |= Op.ReadsClock;
    Summary.ReadsActiveLanes |= Op.ReadsActiveLanes;
    if (Op.Result != Sameness::SameOperands && Op.Result != Sameness::Block)
      Summary.Result = Sameness::None;
    Writes Visible = getVisibleWrites(I, Op.Memory, getTarget(F));
    Summary.Memory = std::max(Summary.Memory, Visible);
  }
  // A call is no block barrier, since some path through the callee may avoid
  // the one in it.
  if (Summary.Publishes == Publication::BlockBarrier)
    Summary.Publishes = Publication::WithinBlock;
  return Summaries[&F] = Summary;
}

Operation OperationInfo::describeCall(const CallBase &Call) {
  if (std::optional<Operation> Op =
          getTarget(*Call.getFunction()).describe(Call))
    return *Op;
  Operation Promised = describeByAttributes(Call);
  const Function *Callee = Call.getCalledFunction();
  if (!Callee || Callee->isDeclaration() || Callee->isInterposable())
    return Promised;
  Operation Op = summarize(*Callee);
  Op.Continues = Promised.Continues;
  Op.Memory = std::min(Op.Memory, Promised.Memory);
  return Op;
}

Operation OperationInfo::describe(const Instruction &I) {
  if (const auto *Call = dyn_cast<CallBase>(&I))
    return describeCall(*Call);
  if (I.mayReadOrWriteMemory())
    return describeAccess(I, getTarget(*I.getFunction()));
  Operation Op = arithmetic();
  if (isa<AllocaInst>(I))
    Op.Result = Sameness::None;
  return Op;
}

/// Whether the partners of \p I come from an anchor in \p L. LLVM lets the
/// implementation choose the threads that meet at an anchor.
static bool isAnchoredIn(const Instruction &I, const Loop &L) {
  const auto *Call = dyn_cast<CallBase>(&I);
  if (!Call || !L.contains(Call))
    return false;
  if (Call->getIntrinsicID() == Intrinsic::experimental_convergence_anchor)
    return true;
  auto Bundle = Call->getOperandBundle(LLVMContext::OB_convergencectrl);
  return Bundle && isAnchoredIn(*cast<Instruction>(Bundle->Inputs[0]), L);
}

/// Lanes that run in lockstep exchange data with nothing but volatile accesses
/// or fences in between, and then rely on staying together. Atomic updates come
/// in any order anyway.
static Scope getTies(const Instruction &I, const Operation &Op) {
  bool MayRelyOnLockstep = Op.Ties == Scope::Thread &&
                           Op.Publishes != Publication::None &&
                           !isa<AtomicRMWInst, AtomicCmpXchgInst>(I) &&
                           Target::isDevice(*I.getModule());
  return MayRelyOnLockstep ? Scope::Warp : Op.Ties;
}

LoopScope OperationInfo::getScope(const Loop &L) {
  LoopScope Result;
  for (const BasicBlock *BB : L.blocks())
    for (const Instruction &I : *BB)
      if (Scope Ties = getTies(I, describe(I));
          Ties > Result.Ties && !isAnchoredIn(I, L))
        Result = {Ties, &I};
  return Result;
}

const Target &OperationInfo::getTarget(const Function &F) {
  std::unique_ptr<Target> &T = Targets[&F];
  if (!T)
    T = Target::create(F);
  return *T;
}

std::optional<Coordinate> OperationInfo::getCoordinate(const Value &V) {
  if (const auto *Call = dyn_cast<CallBase>(&V))
    return getTarget(*Call->getFunction()).getCoordinate(*Call);
  return std::nullopt;
}

bool OperationInfo::isSpeculatable(const Instruction &I) {
  const auto *Call = dyn_cast<CallBase>(&I);
  if (!Call)
    return !I.mayReadOrWriteMemory() && isSafeToSpeculativelyExecute(&I);
  if (Call->hasOperandBundles())
    return false;
  std::optional<Operation> Op = getTarget(*I.getFunction()).describe(*Call);
  if (!Op)
    return Call->doesNotAccessMemory() && !isConvergent(*Call) &&
           isSafeToSpeculativelyExecute(Call);
  // OpenCL declares its sub-group queries without `const`.
  bool IsQuery =
      !Call->isInlineAsm() && !isa<IntrinsicInst>(Call) && Call->arg_empty();
  return (Call->doesNotAccessMemory() || IsQuery) &&
         Op->Ties == Scope::Thread && Op->Continues &&
         Op->Publishes == Publication::None && Op->Memory == Writes::Nothing &&
         (Op->Result != Sameness::None || getCoordinate(*Call));
}
