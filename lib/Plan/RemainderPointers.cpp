//===- RemainderPointers.cpp - Addresses for the remainder ----------------===//

#include "ConvergentUnroll/Plan/RemainderPointers.h"
#include "ConvergentUnroll/Analysis/Memory/MemoryObjects.h"
#include "ConvergentUnroll/Support/LLVMCompat.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Support/CommandLine.h"

using namespace llvm;
using namespace convergent_unroll;

/// With more, strength reduction may prefer one offset for them all.
static cl::opt<unsigned> MaxPointers(
    "convergent-unroll-max-pointers", cl::Hidden, cl::init(4),
    cl::desc("The most pointers that a main loop hands on to its remainder"));

namespace {
struct StridedAccess {
  Instruction *I;
  const SCEVAddRecExpr *Address;
};
} // namespace

/// Gives nothing if any has a run-time stride, which hideCounters() deals with.
static SmallVector<StridedAccess>
findStridedAccesses(const Loop &L, ScalarEvolution &SE, const Target &T) {
  SmallVector<StridedAccess> Found;
  for (BasicBlock *BB : L.blocks()) {
    for (Instruction &I :
         make_filter_range(*BB, IsaPred<LoadInst, StoreInst>)) {
      const auto *Address =
          dyn_cast<SCEVAddRecExpr>(SE.getSCEV(getLoadStorePointerOperand(&I)));
      if (!Address || Address->getLoop() != &L)
        continue;
      if (!isa<SCEVConstant>(Address->getStepRecurrence(SE)))
        return {};
      if (getMemorySpace(getLoadStorePointerOperand(&I), T) ==
              MemorySpace::Global &&
          !isa<PHINode>(
              getLoadStorePointerOperand(&I)->stripInBoundsConstantOffsets()))
        Found.push_back({&I, Address});
    }
  }
  return Found;
}

RemainderPointerPlan
convergent_unroll::planRemainderPointers(const Loop &L, ScalarEvolution &SE,
                                         const Target &T) {
  RemainderPointerPlan Plan;
  if (!T.addressesByPointer() || !L.isInnermost())
    return Plan;
  SCEVExpander Expander = compat::makeExpander(SE, "unroll");
  for (const StridedAccess &Each : findStridedAccesses(L, SE, T)) {
    auto GetOffset = [&](const SCEV *Pointer) {
      return Pointer->getType() == Each.Address->getType()
                 ? dyn_cast<SCEVConstant>(
                       SE.getMinusSCEV(Each.Address, Pointer))
                 : nullptr;
    };
    size_t Index = find_if(Plan.Pointers, GetOffset) - Plan.Pointers.begin();
    if (Index == MaxPointers ||
        !Expander.isSafeToExpandAt(Each.Address->getStart(),
                                   L.getLoopPreheader()->getTerminator()))
      return {};
    if (Index == Plan.Pointers.size())
      Plan.Pointers.push_back(Each.Address);
    Plan.Accesses.push_back(
        {Each.I, Index, GetOffset(Plan.Pointers[Index])->getAPInt()});
  }
  return Plan;
}
