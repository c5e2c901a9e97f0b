//===- AutomaticComplete.cpp - Chooses loops to unroll completely ---------===//
//
// This comes before arrays are put in registers, and cannot be taken back, so
// the registers that the copies will need are estimated from the rolled loop.
//
//===----------------------------------------------------------------------===//

#include "ConvergentUnroll/Analysis/Memory/MemoryObjects.h"
#include "ConvergentUnroll/Analysis/Threads/LaneExchanges.h"
#include "ConvergentUnroll/Analysis/Threads/Waiting.h"
#include "ConvergentUnroll/Analysis/TripCount/ConstantTrips.h"
#include "ConvergentUnroll/Cost/PeakRegisters.h"
#include "ConvergentUnroll/Plan/Automatic.h"
#include "ConvergentUnroll/Plan/RegisterCap.h"
#include "ConvergentUnroll/Support/Instructions.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Support/CommandLine.h"
#include <numeric>

using namespace llvm;
using namespace convergent_unroll;

static cl::opt<unsigned>
    MaxSizeForArray("convergent-unroll-auto-max-size-for-array", cl::Hidden,
                    cl::init(4000),
                    cl::desc("The most instructions that a loop is unrolled "
                             "to, to bring an array into registers"));

static cl::opt<unsigned>
    MaxSizeForFolding("convergent-unroll-auto-max-size-for-folding", cl::Hidden,
                      cl::init(1200),
                      cl::desc("The most instructions that any other loop is "
                               "unrolled to, completely"));

static cl::opt<unsigned> MaxKernelSize(
    "convergent-unroll-auto-max-kernel-size", cl::Hidden, cl::init(20000),
    cl::desc(
        "The most instructions that complete unrolling lets a kernel grow to"));

/// Whether \p Address, and every address made from it, is a function of
/// counters and constants alone.
static bool hasKnownOffsets(Value &Address, ScalarEvolution &SE) {
  return SE.isSCEVable(Address.getType()) &&
         !SCEVExprContains(SE.removePointerBase(SE.getSCEV(&Address)),
                           IsaPred<SCEVUnknown>) &&
         all_of(Address.users(), [&](User *U) {
           return !isa<GetElementPtrInst, AddrSpaceCastInst>(U) ||
                  hasKnownOffsets(*U, SE);
         });
}

/// Whether \p L steps through a private array that nothing indexes by data.
static bool walksPrivateArray(const Loop &L, ScalarEvolution &SE) {
  return anyIn(L, [&](Instruction &I) {
    if (!isa<GetElementPtrInst>(I) || !SE.isSCEVable(I.getType()))
      return false;
    auto *Array = dyn_cast<AllocaInst>(getUnderlyingObject(&I));
    return Array && !SE.isLoopInvariant(SE.getSCEV(&I), &L) &&
           hasKnownOffsets(*Array, SE);
  });
}

/// The registers that each private array of \p F would take, the most first.
static SmallVector<unsigned> countArrayRegisters(const Function &F) {
  SmallVector<unsigned> Registers{0, 0};
  for (const Instruction &I : F.getEntryBlock())
    if (const auto *Array = dyn_cast<AllocaInst>(&I);
        Array && Array->isStaticAlloca())
      Registers.push_back(std::min<uint64_t>(
          Array->getAllocationSize(F.getDataLayout())->getKnownMinValue() / 4,
          UINT16_MAX));
  sort(Registers, std::greater<>());
  return Registers;
}

/// In straight-line code ptxas moves a shuffle above a store, on which the
/// shuffle's partner may be spinning, and it has lanes meet in other places.
/// Any loop of the kernel may be what keeps that from happening.
static bool mayRelyOnLoops(Function &F, OperationInfo &Ops, const LoopInfo &LI,
                           ScalarEvolution &SE) {
  Operation Whole = Ops.summarize(F);
  return Whole.ReadsActiveLanes ||
         (Whole.namesLanes() &&
          maySpin(F, Publication::WithinBlock, Ops, LI, SE));
}

/// The registers that one iteration of \p L loads from the same addresses in
/// each round of the loop around it. Once \p L is gone, LICM keeps those of all
/// its iterations in registers.
static unsigned countRereadRegisters(const Loop &L, ScalarEvolution &SE,
                                     const Target &T) {
  const Loop *Outer = L.getParentLoop();
  if (!Outer)
    return 0;
  unsigned Registers = 0;
  for (BasicBlock *BB : L.blocks()) {
    // A conditional load stays where it is.
    if (BB != L.getHeader() && BB != L.getLoopLatch())
      continue;
    for (Instruction &I : *BB) {
      auto *Load = dyn_cast<LoadInst>(&I);
      // Private arrays are counted apart, and an outer loop mostly refills
      // shared ones.
      if (!Load || is_contained({MemorySpace::Private, MemorySpace::Shared},
                                getMemorySpace(Load->getPointerOperand(), T)))
        continue;
      const SCEV *First =
          SE.SplitIntoInitAndPostInc(&L, SE.getSCEV(Load->getPointerOperand()))
              .first;
      if (!isa<SCEVCouldNotCompute>(First) && SE.isLoopInvariant(First, Outer))
        Registers += getRegisterCount(I);
    }
  }
  return Registers;
}

std::optional<Gain> convergent_unroll::chooseCompleteUnrolling(
    Loop &L, ModuleContext Context, UnrollLimits &Limits, const LoopInfo &LI,
    ScalarEvolution &SE) {
  Function &F = *L.getHeader()->getParent();
  ConstantTrips Known = getConstantTrips(L, SE);
  // Each copy keeps its exit, which only a body without branches repays.
  unsigned Trips = Known.areFewButOpen() && L.getNumBlocks() == 1
                       ? Known.Max
                       : Known.Counted;
  OperationInfo &Ops = Context.Ops;
  const Target &T = Ops.getTarget(F);
  // A callee's loop comes up again once it is inlined. Other back ends cannot
  // be held to a register count, and AMDGPU's unrolls such loops by itself.
  if (!Trips || !L.isInnermost() || !T.isKernel() ||
      Target::getKernelOfBody(F) || !T.hasMeasuredCostModel() ||
      F.hasOptSize() || Limits.isSmallAndCounted(L))
    return std::nullopt;
  // A larger body could put that loop's request over the size limit.
  for (const Loop *Outer = L.getParentLoop(); Outer;
       Outer = Outer->getParentLoop())
    if (Context.Asked.get(*Outer))
      return std::nullopt;
  uint64_t Size = Limits.getCost(L, Trips);
  bool WalksArray = Size <= MaxSizeForArray && walksPrivateArray(L, SE);
  if (!WalksArray && Size > MaxSizeForFolding)
    return std::nullopt;
  if (F.getInstructionCount() + Size > MaxKernelSize)
    return std::nullopt;
  // More than two arrays are seldom live beside everything else, but all may be
  // live at once. Beside each reread value, the copies load about one more.
  SmallVector<unsigned> Arrays = countArrayRegisters(F);
  unsigned Added =
      Arrays[0] + Arrays[1] + 2 * Trips * countRereadRegisters(L, SE, T);
  if (std::accumulate(Arrays.begin(), Arrays.end(), 0U) >
          T.getRegisterBudget() ||
      !PeakRegisters(F).fitsLargestBlock(T, Added) ||
      mayRelyOnLoops(F, Ops, LI, SE) || !findLaneExchanges(L, Ops).empty() ||
      !canBeKeptLaunching(F, Context) ||
      maySpin(F, Publication::Anyone, Ops, LI, SE))
    return std::nullopt;
  return WalksArray ? Gain::ArrayInRegisters : Gain::ConstantTrips;
}
