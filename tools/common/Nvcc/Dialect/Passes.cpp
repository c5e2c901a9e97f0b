//===- Passes.cpp - What nvcc's optimiser does otherwise ------------------===//

#include "ConvergentUnroll/Target/PTXAddressSpace.h"
#include "Dialect.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace convergent_unroll::tools;

static Intrinsic::ID getConversion(bool FromDouble, bool IsSigned,
                                   bool IsWide) {
  static constexpr Intrinsic::ID Conversions[2][2][2] = {
      {{Intrinsic::nvvm_f2ui_rz, Intrinsic::nvvm_f2ull_rz},
       {Intrinsic::nvvm_f2i_rz, Intrinsic::nvvm_f2ll_rz}},
      {{Intrinsic::nvvm_d2ui_rz, Intrinsic::nvvm_d2ull_rz},
       {Intrinsic::nvvm_d2i_rz, Intrinsic::nvvm_d2ll_rz}}};
  return Conversions[FromDouble][IsSigned][IsWide];
}

/// For LLVM a value that does not fit is poison, and code that uses it may go.
/// -fno-strict-float-cast-overflow cures that at six more instructions for each
/// conversion, and clamps a char, which nvcc takes from the low bits of an int.
PreservedAnalyses ClampConversionsPass::run(Function &F,
                                            FunctionAnalysisManager &) {
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    if (!isa<FPToSIInst, FPToUIInst>(I))
      continue;
    Value *From = I.getOperand(0);
    const unsigned Bits = I.getType()->getScalarSizeInBits();
    if (Bits > 64 ||
        !(From->getType()->isFloatTy() || From->getType()->isDoubleTy()))
      continue;
    IRBuilder<> Builder(&I);
    Value *Clamped =
        Builder.CreateIntrinsic(getConversion(From->getType()->isDoubleTy(),
                                              isa<FPToSIInst>(I), Bits > 32),
                                {}, {From});
    I.replaceAllUsesWith(Builder.CreateTrunc(Clamped, I.getType()));
    I.eraseFromParent();
  }
  PreservedAnalyses Kept;
  Kept.preserveSet<CFGAnalyses>();
  return Kept;
}

PreservedAnalyses AlignDynamicSharedPass::run(Module &M,
                                              ModuleAnalysisManager &) {
  for (GlobalVariable &V : M.globals())
    if (V.isDeclaration() && V.getAddressSpace() == ptx::Shared)
      V.setAlignment(std::max(V.getAlign().valueOrOne(), Align(16)));
  return PreservedAnalyses::all();
}
