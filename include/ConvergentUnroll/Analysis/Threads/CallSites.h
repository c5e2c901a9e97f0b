//===- CallSites.h - The callers of an internal function --------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_ANALYSIS_THREADS_CALLSITES_H
#define CONVERGENTUNROLL_ANALYSIS_THREADS_CALLSITES_H

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Function.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/InstrTypes.h"

namespace convergent_unroll {

/// Every call of \p F; none if it can also be called in a way that is not seen.
inline llvm::SmallVector<llvm::CallBase *>
getAllCalls(const llvm::Function &F) {
  llvm::SmallVector<llvm::CallBase *> Calls;
  if (!F.hasLocalLinkage())
    return {};
  for (const llvm::Use &U : F.uses()) {
    auto *Call = llvm::dyn_cast<llvm::CallBase>(U.getUser());
    if (!Call || !Call->isCallee(&U) || Call->getCalledFunction() != &F)
      return {};
    Calls.push_back(Call);
  }
  return Calls;
}

/// Whether a call through a pointer can reach \p F.
inline bool isAddressTaken(const llvm::Function &F) {
  return F.hasAddressTaken(nullptr, /*IgnoreCallbackUses=*/false,
                           /*IgnoreAssumeLikeCalls=*/true,
                           /*IngoreLLVMUsed=*/true);
}

using FunctionSet = llvm::SmallSetVector<llvm::Function *, 8>;

/// \p Used if it is a function, and the functions that use it, directly or
/// through their callees.
inline FunctionSet findUsingFunctions(llvm::Constant &Used) {
  llvm::SmallSetVector<llvm::Value *, 16> Reached;
  Reached.insert(&Used);
  FunctionSet Functions;
  for (size_t Index = 0; Index < Reached.size(); ++Index) {
    if (auto *F = llvm::dyn_cast<llvm::Function>(Reached[Index]))
      Functions.insert(F);
    for (llvm::User *U : Reached[Index]->users())
      if (auto *I = llvm::dyn_cast<llvm::Instruction>(U))
        Reached.insert(I->getFunction());
      else if (llvm::isa<llvm::ConstantExpr>(U))
        Reached.insert(U);
  }
  return Functions;
}

/// \p Roots, and the functions with a body that they call, however indirectly.
inline FunctionSet findWithCallees(llvm::ArrayRef<llvm::Function *> Roots) {
  FunctionSet Reached(Roots.begin(), Roots.end());
  for (size_t Index = 0; Index < Reached.size(); ++Index)
    for (llvm::Instruction &I : llvm::instructions(*Reached[Index]))
      if (auto *Call = llvm::dyn_cast<llvm::CallBase>(&I))
        if (llvm::Function *Callee = Call->getCalledFunction();
            Callee && !Callee->isDeclaration())
          Reached.insert(Callee);
  return Reached;
}

} // namespace convergent_unroll

#endif
