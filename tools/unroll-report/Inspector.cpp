//===- Inspector.cpp - Runs the analyses on a kernel's IR -----------------===//

#include "Inspector.h"
#include "ConvergentUnroll/Analysis/Memory/Annotations.h"
#include "ConvergentUnroll/Target/Fpga.h"
#include "unroll-report/Model/AccessSites.h"
#include "unroll-report/Model/Channels.h"
#include "unroll-report/Model/Lowering.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/TargetParser/Triple.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include <map>

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::report;

/// Inlining for the analyses stops after this many instructions in a kernel.
static constexpr unsigned InliningBudget = 200000;

static TargetMachine *createMachine(const Module &M) {
  std::string Problem;
  const auto *Backend =
      TargetRegistry::lookupTarget(M.getTargetTriple(), Problem);
  if (!Backend || Triple(M.getTargetTriple()).isSPIRV())
    return nullptr;
  return Backend->createTargetMachine(M.getTargetTriple(), "", "", {},
                                      std::nullopt);
}

Inspector::Inspector(Module &M, const Locator &Places,
                     const SourceLoops &Source)
    : Places(Places), Source(Source), Machine(createMachine(M)),
      Builder(Machine.get()) {
  Builder.registerModuleAnalyses(MAM);
  Builder.registerCGSCCAnalyses(CGAM);
  Builder.registerFunctionAnalyses(FAM);
  Builder.registerLoopAnalyses(LAM);
  Builder.crossRegisterProxies(LAM, FAM, CGAM, MAM);
}

void Inspector::run(Function &F, StringRef Names) {
  FunctionPassManager Passes;
  cantFail(Builder.parsePassPipeline(Passes, Names));
  Passes.run(F, FAM);
}

/// Inlines the calls that are left, and a recursive one once, since what a
/// callee accesses depends on the arguments of the call.
static void inlineCalls(ArrayRef<CallBase *> Calls,
                        SmallPtrSetImpl<const Function *> &Callers,
                        unsigned &Added) {
  for (CallBase *Call : Calls) {
    const Function *Callee = Call->getCalledFunction();
    if (!Callee || Callee->isDeclaration() || Added > InliningBudget ||
        !Callers.insert(Callee).second)
      continue;
    Added += Callee->getInstructionCount();
    InlineFunctionInfo Info;
    if (InlineFunction(*Call, Info).isSuccess())
      inlineCalls(Info.InlinedCallSites, Callers, Added);
    Callers.erase(Callee);
  }
}

static SmallVector<CallBase *> getCalls(Function &F) {
  SmallVector<CallBase *> Calls;
  for (Instruction &I : instructions(F))
    if (auto *Call = dyn_cast<CallBase>(&I))
      Calls.push_back(Call);
  return Calls;
}

void Inspector::inspect(Function &F, const Target &T, Kernel &K) {
  // Before inlining, which would free arrays that the real code cannot.
  SmallSetVector<Function *, 8> Called;
  Called.insert(&F);
  for (size_t Next = 0; Next != Called.size(); ++Next) {
    if (!mayTargetFpga(*F.getParent()))
      adviseOnStackArrays(*Called[Next], T, FAM, Places, Source, K);
    Called.set_union(getCallees(*Called[Next]));
  }
  FAM.clear();

  SmallPtrSet<const Function *, 8> Callers = {&F};
  unsigned Added = 0;
  inlineCalls(getCalls(F), Callers, Added);
  if (Added || F.hasOptNone())
    run(F, "sroa,early-cse");
  for_each(make_pointee_range(getCalls(F)), lowerOpenCLBuiltin);
  if (Triple(F.getParent()->getTargetTriple()).isNVPTX())
    for_each(make_pointee_range(getCalls(F)), lowerPTXAccesses);

  // A freeze costs nothing, but hides a counter from scalar evolution.
  for (Instruction &I : make_early_inc_range(instructions(F)))
    if (isa<FreezeInst>(I) && I.getOperand(0) != &I) {
      I.replaceAllUsesWith(I.getOperand(0));
      I.eraseFromParent();
    }
  FAM.clear();

  if (isSingleWorkItemKernel(F, T))
    K.Pipelined = Pipeline::Iterations;
  if (K.Pipelined != Pipeline::None) {
    K.Model = nullptr;
    if (count_if(make_pointee_range(getCalls(F)), lowerArrayCopy) != 0)
      run(F, "sroa");
  }
  addRecurrences(F, T, K);
  addChannels(F, K);
  adviseOnAliasing(F, T, FAM, Places, K);
  if (K.Model) {
    limitUsefulCopies(F, T, FAM, Places, K);
    for (CallBase *Call : getCalls(F))
      lowerLongCopy(*Call, FAM.getResult<TargetIRAnalysis>(F));
    FAM.clear();
    if (Machine)
      run(F, "load-store-vectorizer");
    addAccesses(F, T, K);
  }
  FAM.clear();
}

void Inspector::addWideAccesses(Function &F, WideAccesses &Count) {
  run(F, "infer-address-spaces,separate-const-offset-from-gep,early-cse,"
         "load-store-vectorizer");
  const bool NeedsAlignment =
      Triple(F.getParent()->getTargetTriple()).isNVPTX();
  const LoopInfo &LI = FAM.getResult<LoopAnalysis>(F);
  for (Instruction &I : instructions(F)) {
    const Value *Pointer = getLoadStorePointerOperand(&I);
    if (!Pointer || isa<AllocaInst>(getUnderlyingObject(Pointer)))
      continue;
    const uint64_t Bytes =
        F.getDataLayout().getTypeStoreSize(getLoadStoreType(&I));
    const bool IsInLoop = LI.getLoopFor(I.getParent()) != nullptr;
    if (IsInLoop)
      Count.BytesInLoops += Bytes;
    if (Bytes >= WideAccesses::Bytes &&
        (!NeedsAlignment || getLoadStoreAlignment(&I) >= WideAccesses::Bytes))
      ++(IsInLoop ? Count.InLoops : Count.OutsideLoops);
  }
}

WideAccesses Inspector::countWideAccesses(Function &Kernel) {
  // A version has its own copy of each callee but a noinline one. LLVM may
  // inline only that copy, which moves its accesses but widens none.
  WideAccesses Count;
  SmallSetVector<Function *, 8> Called;
  Called.insert(&Kernel);
  for (size_t Next = 0; Next != Called.size(); ++Next) {
    addWideAccesses(*Called[Next], Count);
    for (Function *Callee : getCallees(*Called[Next]))
      if (!Callee->hasFnAttribute(Attribute::NoInline))
        Called.insert(Callee);
  }
  return Count;
}

static RecurrenceRow describe(const Recurrence &Bound, const Locator &Places) {
  RecurrenceRow Row = {{}, Bound.Distance, Bound.Load != nullptr};
  for (const RecurrenceStep &Step : Bound.Chain) {
    Row.IsCertain &= Step.Feeds != DependenceKind::PossibleMemory;
    // An unrolled loop goes through each step once in every copy.
    Note Link = {Places.locateInUserCode(*Step.Inst), Step.What};
    if (none_of(Row.Chain, [&](const Note &Earlier) {
          return Earlier.Where == Link.Where && Earlier.Text == Link.Text;
        }))
      Row.Chain.push_back(std::move(Link));
  }
  return Row;
}

void Inspector::addRecurrences(Function &F, const Target &T, Kernel &K) {
  const bool IsPipelined = !K.Model;
  std::vector<BankGroup> Groups;
  if (IsPipelined)
    Groups = findBankGroups(F, FAM, T);
  for (const BankGroup &G : Groups)
    K.Banks.push_back({{Places.locateInUserCode(*G.Accesses.front())},
                       G.Kind,
                       getObjectName(G.Array),
                       static_cast<unsigned>(G.Accesses.size()),
                       G.Banks,
                       G.BankWidth,
                       G.Cycles,
                       G.Independent,
                       G.Conflict,
                       G.Explanation,
                       G.Ports,
                       G.Contenders});

  // Unrolling leaves a main loop and a remainder at one place in the source.
  // The larger of them is the main loop.
  std::map<Location, std::pair<unsigned, const Loop *>> Largest;
  for (const Loop *L : FAM.getResult<LoopAnalysis>(F).getLoopsInPreorder()) {
    unsigned Size = 0;
    for (const BasicBlock *Block : L->blocks())
      Size += Block->size();
    auto &Best = Largest[Places.locate(L->getStartLoc())];
    if (Size > Best.first)
      Best = {Size, L};
  }
  for (LoopRow &Row : K.Loops) {
    const auto Found = Largest.find(Row.Where);
    if (Found == Largest.end() || Row.Applied.Form == "complete")
      continue;
    const Loop &L = *Found->second.second;
    Row.HasIvdep = hasIvdep(L);
    const std::optional<Recurrence> Bound = findBoundingRecurrence(L, FAM, T);
    if (Bound && !Bound->IsCounter) {
      Row.Bound = describe(*Bound, Places);
      Row.Bound->Distance =
          getSourceDistance(*Bound, L, Row.Applied.Copies.value_or(1));
    }
    // While one work-item waits for its last iteration, others take its place.
    if (IsPipelined)
      Row.Interval = estimateInitiationInterval(
          L, K.Pipelined == Pipeline::WorkItems ? std::nullopt : Bound, Groups);
  }
}

void Inspector::addChannels(Function &F, Kernel &K) {
  for (const Instruction &I : instructions(F))
    if (const std::optional<ChannelOperation> Op = getChannelOperation(I))
      K.Channels.push_back({{Places.locateInUserCode(I)},
                            getObjectName(findAccessedObject(*Op->Channel)),
                            Op->Writes,
                            Op->Blocks});
}

/// The length of padded rows with which \p Access, to an array of several
/// dimensions, would conflict half as much or less.
static std::optional<unsigned> findPaddedRow(const LaneAccess &Access,
                                             const SpaceModel &Shared) {
  const auto *Array = dyn_cast_or_null<GlobalVariable>(Access.Object);
  if (!Array || !Access.Cost || Access.Space != MemorySpace::Shared ||
      Access.Cost->Worst.Transactions <= Access.Cost->Worst.Ideal)
    return std::nullopt;
  Type *Row = Array->getValueType();
  while (Row->isArrayTy() && Row->getArrayElementType()->isArrayTy())
    Row = Row->getArrayElementType();
  const uint64_t RowBytes = Array->getDataLayout().getTypeAllocSize(Row);
  if (Row == Array->getValueType() || !RowBytes)
    return std::nullopt;

  // Whole elements, and enough of them to keep each access aligned.
  const uint64_t ElementBytes = RowBytes / Row->getArrayNumElements();
  const uint64_t Padding =
      alignTo(std::max(Access.Bytes, Shared.UnitBytes), ElementBytes);
  WarpRequest Padded = Access.Cost->Request;
  for (std::optional<uint64_t> &Address : Padded.Lanes)
    if (Address)
      *Address += *Address / RowBytes * Padding;
  if (2 * Shared.Serve(Padded).Transactions > Access.Cost->Worst.Transactions)
    return std::nullopt;
  return (RowBytes + Padding) / ElementBytes;
}

/// Makes \p Row stand for \p Copy too, by keeping the worse of the two.
static void merge(AccessRow &Row, const LaneAccess &Copy, bool IsFirst,
                  const MemoryModel &Model) {
  Row.UnderThreadDependentBranch |= Copy.UnderThreadDependentBranch;
  for (const std::string &Assumption : Copy.Assumptions)
    if (!is_contained(Row.Assumptions, Assumption))
      Row.Assumptions.push_back(Assumption);
  if (!IsFirst && !Row.Cost)
    return;

  const auto Rank = [](const AccessCost &C) {
    return std::pair(double(C.Worst.Transactions) / std::max(C.Worst.Ideal, 1U),
                     C.Worst.Transactions);
  };
  const unsigned Fewest = std::min(Row.Cost ? Row.Cost->Fewest : UINT_MAX,
                                   Copy.Cost ? Copy.Cost->Fewest : UINT_MAX);
  if (IsFirst || !Copy.Cost || Rank(*Copy.Cost) > Rank(*Row.Cost)) {
    Row.Cost = Copy.Cost;
    Row.WhyUnknown = Copy.WhyUnknown;
    Row.Bytes = Copy.Bytes;
    Row.Pieces = Copy.Pieces;
    Row.PaddedRow = findPaddedRow(Copy, Model.Shared);
  }
  if (Row.Cost)
    Row.Cost->Fewest = Fewest;
}

void Inspector::addAccesses(Function &F, const Target &T, Kernel &K) {
  std::map<std::tuple<Location, Location, AccessKind, MemorySpace, std::string>,
           AccessRow>
      Rows;
  for (const LaneAccess &Copy : analyzeLaneAccesses(
           F, FAM, T, K.Instances.front().Block.Shape, *K.Model)) {
    AccessRow Row;
    Row.Where = Places.locateInUserCode(*Copy.Inst);
    const Location Call = Places.locateOutermost(*Copy.Inst);
    if (!(Call == Row.Where))
      Row.CalledFrom = Call;
    Row.Kind = Copy.Kind;
    Row.Space = Copy.Space;
    Row.Object = getObjectName(Copy.Object);
    const auto [Entry, IsFirst] = Rows.try_emplace(
        {Row.Where, Call, Row.Kind, Row.Space, Row.Object}, Row);
    merge(Entry->second, Copy, IsFirst, *K.Model);
  }
  append_range(K.Accesses, make_second_range(Rows));
}
