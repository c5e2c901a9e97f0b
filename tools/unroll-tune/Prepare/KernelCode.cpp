//===- KernelCode.cpp - What the tuner must know of a kernel --------------===//

#include "KernelCode.h"
#include "ConvergentUnroll/Target/Target.h"
#include "ConvergentUnroll/Tuning/Fingerprint.h"
#include "common/Clang/KernelBitcode.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::tune;

bool tune::hasMarkers(const Module &M) {
  return any_of(M.globals(), [](const GlobalVariable &V) {
    StringRef Text;
    return getConstantStringInfo(&V, Text) &&
           Text.starts_with("convergent_unroll.");
  });
}

bool tune::hasLoop(const Function &Kernel) {
  SmallVector<std::pair<const BasicBlock *, const BasicBlock *>> BackEdges;
  for (const Constant *C : getReachable(Kernel))
    if (const auto *F = dyn_cast<Function>(C); F && !F->isDeclaration())
      FindFunctionBackedges(*F, BackEdges);
  return !BackEdges.empty();
}

void tune::describeSource(const Function &Kernel, PreparedKernel &K) {
  K.Symbol = Kernel.getName();
  const std::unique_ptr<Target> T = Target::create(Kernel);
  if (T->hasLaunchBounds())
    K.BoundRegisters = T->getRegisterBudget().value_or(0);
  const tools::KernelInterface Needs = tools::getInterface(Kernel);
  K.Variables = Needs.Variables;
  K.PaddedParameters = Needs.PaddedParameters;
  K.Skipped = Needs.Obstacle;
  if (K.Skipped.empty())
    K.Fingerprint = getFingerprint(Kernel);
}

/// Whether \p I gives an address that is not among the launch's parameters.
static bool loadsPointer(const Instruction &I) {
  const auto *Load = dyn_cast<LoadInst>(&I);
  if (!Load || !Load->getType()->isPtrOrPtrVectorTy())
    return isa<IntToPtrInst>(I);
  const auto *Parameter =
      dyn_cast<Argument>(getUnderlyingObject(Load->getPointerOperand()));
  return !Parameter || !Parameter->hasByValAttr();
}

static bool storesToSurface(const Instruction &I) {
  const auto *Call = dyn_cast<CallInst>(&I);
  if (!Call)
    return false;
  const auto *Asm = dyn_cast<InlineAsm>(Call->getCalledOperand());
  const StringRef Text = Asm ? StringRef(Asm->getAsmString())
                             : Call->getCalledOperand()->getName();
  return Text.contains("sust.") || Text.contains("sured.");
}

StringSet<> tune::describeOptimized(const Function &Kernel, PreparedKernel &K) {
  StringSet<> Parts;
  std::set<Type *> AtomicTypes;
  for (const Constant *C : getReachable(Kernel)) {
    const auto *F = dyn_cast<Function>(C);
    if (!F)
      continue;
    Parts.insert(F->getName());
    K.HasCalls |= F != &Kernel && !F->isDeclaration();
    K.Prints |= F->getName() == "vprintf";
    if (F->getName() == "malloc" || F->getName() == "free")
      K.Skipped = "it uses the device's heap, which cannot be compared";
    for (const Instruction &I : instructions(*F)) {
      K.LoadsPointers |= loadsPointer(I);
      if (isa<AtomicRMWInst>(I) && I.getType()->isFPOrFPVectorTy())
        AtomicTypes.insert(I.getType()->getScalarType());
      // The pointer would lead into the program's own code.
      if (const auto *Call = dyn_cast<CallInst>(&I);
          Call && Call->isIndirectCall())
        K.Skipped = "it calls through a pointer";
      if (storesToSurface(I))
        K.Skipped = "it writes to a surface, which cannot be compared";
    }
  }
  if (AtomicTypes.size() == 1 && !(*AtomicTypes.begin())->is16bitFPTy())
    K.AtomicBytes = (*AtomicTypes.begin())->getScalarSizeInBits() / 8;
  return Parts;
}
