//===- RemainderPointers.cpp - Hands addresses on to the remainder --------===//
//
//   for (; fits(i); i += 8)             for (p = row + i; fits(i); p += 8)
//     use(row[i], ..., row[i + 7]);  =>   use(row[i], ..., row[i + 7]);
//   for (; i < n; ++i)                  for (; i < n; ++i, ++p)
//     use(row[i]);                        use(*p);
//
// Strength reduction gives the main loop that pointer anyway, but would start
// the remainder from `row`. That keeps `row` live throughout, and ptxas pays
// for it with loads in flight.
//
//===----------------------------------------------------------------------===//

#include "ConvergentUnroll/Transforms/Registers/RemainderPointers.h"
#include "ConvergentUnroll/Support/LLVMCompat.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"

using namespace llvm;
using namespace convergent_unroll;

static Use &getAddress(Instruction &Access) {
  return Access.getOperandUse(isa<LoadInst>(Access)
                                  ? LoadInst::getPointerOperandIndex()
                                  : StoreInst::getPointerOperandIndex());
}

static PHINode *addPointer(Loop &L, const SCEVAddRecExpr &Address,
                           SCEVExpander &Expander) {
  BasicBlock *Entry = L.getLoopPreheader(), *Latch = L.getLoopLatch();
  auto *Pointer = PHINode::Create(Address.getType(), 2, "unroll.pointer",
                                  L.getHeader()->getFirstNonPHIIt());
  Pointer->addIncoming(Expander.expandCodeFor(Address.getStart(), nullptr,
                                              Entry->getTerminator()),
                       Entry);
  Value *Step = cast<SCEVConstant>(Address.getOperand(1))->getValue();
  Pointer->addIncoming(
      IRBuilder<>(Latch->getTerminator()).CreatePtrAdd(Pointer, Step), Latch);
  return Pointer;
}

SmallVector<PHINode *, 0> convergent_unroll::addRemainderPointers(
    Loop &L, const RemainderPointerPlan &Plan, ScalarEvolution &SE) {
  SCEVExpander Expander = compat::makeExpander(SE, "unroll");
  SmallVector<PHINode *, 0> Pointers;
  for (const SCEVAddRecExpr *Address : Plan.Pointers)
    Pointers.push_back(addPointer(L, *Address, Expander));
  return Pointers;
}

void convergent_unroll::useRemainderPointers(const RemainderPointerPlan &Plan,
                                             ArrayRef<PHINode *> Pointers) {
  for (const auto &[I, Pointer, Offset] : Plan.Accesses) {
    IRBuilder<> Builder(I);
    getAddress(*I) =
        Builder.CreatePtrAdd(Pointers[Pointer], Builder.getInt(Offset));
  }
}
