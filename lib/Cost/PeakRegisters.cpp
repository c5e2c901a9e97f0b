//===- PeakRegisters.cpp - The most values that are live at once ----------===//

#include "ConvergentUnroll/Cost/PeakRegisters.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace convergent_unroll;

AnalysisKey PeakRegistersAnalysis::Key;

using ValueSet = SmallPtrSet<const Value *, 16>;

unsigned convergent_unroll::getRegisterCount(const Value &V) {
  const auto *I = dyn_cast<Instruction>(&V);
  // Kernel arguments are read from constant memory, and conditions have
  // registers of their own.
  if (!I || !V.getType()->isSized() || V.getType()->isIntegerTy(1))
    return 0;
  return divideCeil(
      I->getDataLayout().getTypeStoreSize(V.getType()).getKnownMinValue(), 4);
}

/// The value whose register serves for \p V: an instruction can add a constant
/// to an address as it uses it.
static const Value *getHolder(const Value *V) {
  const auto *Address = dyn_cast<GEPOperator>(V);
  if (isa<AddrSpaceCastOperator>(V) ||
      (Address && Address->hasAllConstantIndices()))
    return getHolder(cast<User>(V)->getOperand(0));
  return V;
}

static unsigned getWidth(const Value &V) {
  if (isa<AllocaInst>(V))
    return 0;
  // The high half of a widened index is not kept.
  if (isa<SExtInst, ZExtInst>(V) && V.getType()->isIntegerTy(64))
    return 1;
  // Shared and private memory have 32-bit addresses.
  if (V.getType()->isPointerTy() && isa<Instruction>(V) &&
      getUnderlyingObject(&V)->getType()->getPointerAddressSpace() > 1)
    return 1;
  return getRegisterCount(V);
}

/// Goes up \p BB, turning what is \p Live after it into what is live before it.
/// Gives the most registers that were live on the way.
static unsigned walkUp(const BasicBlock &BB, ValueSet &Live) {
  unsigned Now = 0;
  for (const Value *V : Live)
    Now += getWidth(*V);
  unsigned Most = Now;
  for (const Instruction &I : reverse(BB)) {
    if (Live.erase(&I))
      Now -= getWidth(I);
    if (isa<PHINode>(I) || getHolder(&I) != &I)
      continue;
    for (const Value *Operand : I.operands())
      if (const Value *Holder = getHolder(Operand);
          isa<Instruction>(Holder) && Live.insert(Holder).second)
        Now += getWidth(*Holder);
    Most = std::max(Most, Now);
  }
  return Most;
}

bool convergent_unroll::hasSlowPath(const Instruction &I) {
  if (I.isIntDivRem())
    return I.getType()->isIntegerTy(64) && !isa<Constant>(I.getOperand(1));
  const auto *Call = dyn_cast<IntrinsicInst>(&I);
  StringRef Name = Call ? Call->getCalledFunction()->getName() : "";
  bool IsDivisionOrRoot =
      I.getOpcode() == Instruction::FDiv || Name.starts_with("llvm.sqrt") ||
      any_of(std::array{"div.r", "rcp.r", "sqrt.r"}, [&](StringRef Rounded) {
        return Name.starts_with(("llvm.nvvm." + Rounded).str());
      });
  return IsDivisionOrRoot && !I.hasApproxFunc();
}

static unsigned guessCalleeRegisters(const Instruction &I) {
  constexpr unsigned ForWideSlowPath = 14, ForFunction = 64;
  if (const auto *Call = dyn_cast<CallBase>(&I);
      Call && !Call->isInlineAsm() && !isa<IntrinsicInst>(Call))
    // printf and a failed assert take few registers, and ptxas fits them in.
    return Call->getCalledFunction() &&
                   isProvidedByPtxas(Call->getCalledFunction()->getName())
               ? 0
               : ForFunction;
  return I.getType()->getScalarSizeInBits() == 64 && hasSlowPath(I)
             ? ForWideSlowPath
             : 0;
}

PeakRegisters::PeakRegisters(const Function &F) {
  for (const Instruction &I : instructions(F))
    InCallees = std::max(InCallees, guessCalleeRegisters(I));
  SmallVector<const BasicBlock *> Order(post_order(&F));
  DenseMap<const BasicBlock *, ValueSet> LiveIn;
  for (bool Grew = true; std::exchange(Grew, false);) {
    for (const BasicBlock *BB : Order) {
      ValueSet Live;
      for (const BasicBlock *Next : successors(BB)) {
        const ValueSet &Later = LiveIn[Next];
        Live.insert(Later.begin(), Later.end());
        for (const PHINode &Phi : Next->phis())
          if (const Value *Holder = getHolder(Phi.getIncomingValueForBlock(BB));
              isa<Instruction>(Holder))
            Live.insert(Holder);
      }
      unsigned Most = InBlock[BB] = walkUp(*BB, Live);
      InFunction = std::max(InFunction, Most);
      Grew |= Live.size() != LiveIn[BB].size();
      LiveIn[BB] = std::move(Live);
    }
  }
}

unsigned PeakRegisters::inLoop(const Loop &L) const {
  unsigned Most = 0;
  for (const BasicBlock *BB : L.blocks())
    Most = std::max(Most, InBlock.lookup(BB));
  return Most;
}

unsigned PeakRegisters::getRoomIn(const Loop &L, const Target &T) const {
  unsigned Step =
      T.getRegistersAtSameOccupancy(InFunction + LeastBackEndRegisters);
  return Step - std::min(Step, inLoop(L) + BackEndRegisters);
}

bool PeakRegisters::fitsLargestBlock(const Target &T, unsigned Added) const {
  return InFunction + InCallees + Added + BackEndRegisters <=
         T.getRegisterBudget().value_or(UINT_MAX);
}

const PeakRegisters &
convergent_unroll::getPeakRegisters(Function &F, FunctionAnalysisManager &FAM) {
  FAM.registerPass([] { return PeakRegistersAnalysis(); });
  return FAM.getResult<PeakRegistersAnalysis>(F);
}
