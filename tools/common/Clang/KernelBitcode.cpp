//===- KernelBitcode.cpp - Single kernels out of a file's code ------------===//

#include "KernelBitcode.h"
#include "ConvergentUnroll/Target/PTXAddressSpace.h"
#include "ConvergentUnroll/Target/Target.h"
#include "ConvergentUnroll/Tuning/Fingerprint.h"
#include "DialectMarks.h"
#include "common/Process/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/Constants.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::tools;

Expected<std::unique_ptr<Module>> tools::readModule(StringRef Path,
                                                    LLVMContext &Context) {
  SMDiagnostic Problem;
  std::unique_ptr<Module> M = parseIRFile(Path, Problem, Context);
  if (!M)
    return createStringError(Problem.getMessage());
  return M;
}

std::vector<const Function *> tools::getKernels(const Module &M) {
  std::vector<const Function *> Kernels;
  for (const Function &F : M)
    if (!F.isDeclaration() && Target::create(F)->isKernel())
      Kernels.push_back(&F);
  return Kernels;
}

static bool holdsState(const GlobalVariable &V) {
  return !V.isDeclaration() && V.getAddressSpace() != ptx::Shared &&
         (!V.isConstant() || V.isExternallyInitialized());
}

KernelInterface tools::getInterface(const Function &Kernel) {
  KernelInterface Result;
  for (const Constant *C : getReachable(Kernel)) {
    if (const auto *V = dyn_cast<GlobalVariable>(C); V && holdsState(*V))
      Result.Variables.emplace_back(V->getName());
    if (const auto *F = dyn_cast<Function>(C); F && F->hasWeakAnyLinkage())
      Result.Obstacle = "it calls a weak function, which a link may replace";
  }
  // An entry of llvm.global.annotations starts with the function and the text.
  for (const User *U : Kernel.users()) {
    StringRef Mark;
    if (!isa<ConstantStruct>(U) || U->getNumOperands() < 2 ||
        !getConstantStringInfo(U->getOperand(1), Mark))
      continue;
    if (Mark == UnsureLayoutMark)
      Result.Obstacle = "nvcc may lay out the captures of its lambda otherwise";
    else if (Mark.consume_front(PaddedParameterMark))
      to_integer(Mark, Result.PaddedParameters.emplace_back());
  }
  return Result;
}

Error tools::writeKernels(ArrayRef<const Function *> Kernels, StringRef Path) {
  const Module &Whole = *Kernels.front()->getParent();
  SetVector<const Constant *> Needed;
  for (const Function *Kernel : Kernels)
    Needed.set_union(getReachable(*Kernel));
  ValueToValueMapTy Copies;
  const std::unique_ptr<Module> Part = CloneModule(
      Whole, Copies, [&](const GlobalValue *V) { return Needed.contains(V); });

  SmallVector<GlobalValue *> Kept;
  for (const GlobalValue &V : Whole.global_values()) {
    auto *Copy = cast<GlobalValue>(Copies[&V]);
    if (!Needed.contains(&V)) {
      Copy->eraseFromParent();
    } else if (auto *Variable = dyn_cast<GlobalVariable>(Copy);
               Variable && holdsState(*Variable)) {
      // Code that is not in this module reads and writes it too.
      Variable->setExternallyInitialized(true);
      Kept.push_back(Variable);
    }
  }
  for (const Function *Kernel : Kernels)
    if (Kernel->isDiscardableIfUnused())
      Kept.push_back(cast<GlobalValue>(Copies[Kernel]));
  appendToCompilerUsed(*Part, Kept);
  return writeFile(Path, [&](raw_ostream &OS) {
    // Some passes go by the order of a value's uses.
    WriteBitcodeToFile(*Part, OS, /*ShouldPreserveUseListOrder=*/true);
  });
}
