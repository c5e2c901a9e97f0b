//===- AutomaticComplete.cpp - Chooses loops to unroll completely ---------===//
//
// This comes before arrays are put in registers, and cannot be taken back, so
// the registers that the copies will need are estimated from the rolled loop.
//
//===----------------------------------------------------------------------===//

#include "ConvergentUnroll/Analysis/Memory/PlainAccess.h"
#include "ConvergentUnroll/Analysis/TripCount/ConstantTrips.h"
#include "ConvergentUnroll/Model/PeakRegisters.h"
#include "ConvergentUnroll/Model/RegisterPressure.h"
#include "ConvergentUnroll/Support/Instructions.h"
#include "ConvergentUnroll/Transforms/Plan/Automatic.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/ValueTracking.h"

using namespace llvm;
using namespace convergent_unroll;

/// The most instructions that a loop is unrolled to, with and without an array.
static constexpr unsigned MaxSizeForArray = 4000, MaxSizeForFolding = 1200;

/// Whether \p L indexes a private array by counters and constants alone.
static bool walksPrivateArray(const Loop &L, ScalarEvolution &SE) {
  auto WalksOne = [&](Instruction &I) {
    if (!isa<GetElementPtrInst>(I) || !SE.isSCEVable(I.getType()) ||
        !isa<AllocaInst>(getUnderlyingObject(&I)))
      return false;
    const SCEV *Offset = SE.removePointerBase(SE.getSCEV(&I));
    return !SE.isLoopInvariant(Offset, &L) &&
           !SCEVExprContains(Offset, IsaPred<SCEVUnknown>);
  };
  return anyIn(L, WalksOne);
}

/// The registers that the two largest private arrays of \p F would take. More
/// than two are seldom live at once.
static unsigned countArrayRegisters(const Function &F) {
  SmallVector<uint64_t> Bytes{0, 0};
  for (const Instruction &I : F.getEntryBlock())
    if (const auto *Array = dyn_cast<AllocaInst>(&I);
        Array && Array->isStaticAlloca())
      Bytes.push_back(
          Array->getAllocationSize(F.getDataLayout())->getKnownMinValue());
  sort(Bytes, std::greater<>());
  return std::min<uint64_t>((Bytes[0] + Bytes[1]) / 4, UINT16_MAX);
}

/// The registers that one iteration of \p L loads from the same addresses in
/// each round of the loop around it. Once \p L is gone, LICM keeps those of all
/// its iterations in registers.
static unsigned countRereadRegisters(const Loop &L, ScalarEvolution &SE) {
  const Loop *Outer = L.getParentLoop();
  if (!Outer)
    return 0;
  OperationInfo Ops;
  LoopToScevMapT FirstIteration;
  FirstIteration[&L] = SE.getZero(Type::getInt64Ty(SE.getContext()));
  unsigned Registers = 0;
  for (BasicBlock *BB : L.blocks()) {
    // A conditional load stays where it is.
    if (BB != L.getHeader() && BB != L.getLoopLatch())
      continue;
    for (Instruction &I : *BB) {
      if (!isa<LoadInst>(I) ||
          !isGlobalLoad(I, Ops.describe(I), Ops.getTarget(*I.getFunction())))
        continue;
      const SCEV *First = SCEVLoopAddRecRewriter::rewrite(
          SE.getSCEV(getLoadStorePointerOperand(&I)), FirstIteration, SE);
      if (SE.isLoopInvariant(First, Outer))
        Registers += getRegisterCount(I);
    }
  }
  return Registers;
}

std::optional<AutomaticChoice::Kind>
convergent_unroll::chooseCompleteUnrolling(Loop &L, UnrollLimits &Limits,
                                           ScalarEvolution &SE) {
  const Function &F = *L.getHeader()->getParent();
  unsigned Trips = getConstantTrips(L, SE).Counted;
  std::unique_ptr<Target> T = Target::create(F);
  // A callee's loop comes up again once it is inlined. Other back ends cannot
  // be held to a register count, and AMDGPU's unrolls such loops by itself.
  if (!Trips || !T->isKernel() || !T->addressesByPointer() ||
      Limits.isSmallAndCounted(L))
    return std::nullopt;
  uint64_t Size = Limits.getCost(L, Trips);
  bool WalksArray = Size <= MaxSizeForArray && walksPrivateArray(L, SE);
  if (!WalksArray && (Size > MaxSizeForFolding || !L.isInnermost()))
    return std::nullopt;
  // The other loads of the copies want about as many again.
  unsigned Added =
      countArrayRegisters(F) + 2 * Trips * countRereadRegisters(L, SE);
  if (!PeakRegisters(F).fitsLargestBlock(*T, Added))
    return std::nullopt;
  return WalksArray ? AutomaticChoice::ArrayInRegisters
                    : AutomaticChoice::ConstantTrips;
}
