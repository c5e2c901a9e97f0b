//===- PinnedValues.cpp - What each copy must finish ----------------------===//
//
// Machine sinking moves `sum += a[k] * b[k]` down to its next use. In a rolled
// loop that is the latch. In an unrolled one it is some later copy, so all the
// a and b stay live.
//
//===----------------------------------------------------------------------===//

#include "ConvergentUnroll/Plan/PinnedValues.h"
#include "ConvergentUnroll/Cost/PeakRegisters.h"
#include "ConvergentUnroll/Support/Instructions.h"
#include "llvm/Support/CommandLine.h"

using namespace llvm;
using namespace convergent_unroll;

static cl::opt<unsigned> MinRegistersSaved(
    "convergent-unroll-min-registers-saved", cl::Hidden, cl::init(24),
    cl::desc(
        "The fewest registers that are worth constraining the back end for"));

/// The registers that feed arithmetic whose only purpose is the next iteration.
static unsigned countDeferredInputs(const Loop &L,
                                    ArrayRef<Instruction *> Carried) {
  SmallPtrSet<const Value *, 32> Deferred, Inputs;
  SmallVector<const Instruction *> Pending(Carried);
  auto IsHeaderPhi = [&](const Value *V) {
    return isa<PHINode>(V) && cast<PHINode>(V)->getParent() == L.getHeader();
  };
  auto IsLater = [&](const User *U) {
    return Deferred.contains(U) || !L.contains(cast<Instruction>(U)) ||
           IsHeaderPhi(U);
  };
  while (!Pending.empty()) {
    const Instruction *I = Pending.pop_back_val();
    if (!L.contains(I) || Deferred.contains(I))
      continue;
    bool CanSink =
        !isa<PHINode>(I) && !I->mayReadOrWriteMemory() && !isConvergentCall(*I);
    if (!CanSink || !all_of(I->users(), IsLater)) {
      Inputs.insert(I);
      continue;
    }
    Inputs.erase(I);
    Deferred.insert(I);
    for (const Value *Operand : I->operands())
      if (const auto *Earlier = dyn_cast<Instruction>(Operand))
        Pending.push_back(Earlier);
  }
  unsigned Registers = 0;
  for (const Value *V : Inputs)
    if (!is_contained(Carried, V) && !IsHeaderPhi(V))
      Registers += getRegisterCount(*V);
  return Registers;
}

SmallVector<Instruction *, 0>
convergent_unroll::findValuesToPin(const Loop &L, unsigned Count) {
  // Sinking is from one block to another.
  if (L.getNumBlocks() <= 2)
    return {};
  SmallVector<Instruction *, 0> Carried;
  for (PHINode &Phi : L.getHeader()->phis()) {
    auto *Next =
        dyn_cast<Instruction>(Phi.getIncomingValueForBlock(L.getLoopLatch()));
    if (Next && !isa<PHINode>(Next) && countDeferredInputs(L, Next) != 0)
      Carried.push_back(Next);
  }
  if (uint64_t(countDeferredInputs(L, Carried)) * (Count - 1) <
      MinRegistersSaved)
    return {};
  return Carried;
}
