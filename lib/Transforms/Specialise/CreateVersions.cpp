//===- CreateVersions.cpp - Copies kernels for their expectations ---------===//

#include "ConvergentUnroll/Analysis/SourceNames.h"
#include "ConvergentUnroll/Analysis/Threads/CallSites.h"
#include "ConvergentUnroll/Plan/Remarks.h"
#include "ConvergentUnroll/Support/Versions.h"
#include "ConvergentUnroll/Transforms/Specialise/Facts.h"
#include "ConvergentUnroll/Transforms/Specialise/SpecialisePasses.h"
#include "ConvergentUnroll/Transforms/Unroll/DynamicShared.h"
#include "ConvergentUnroll/Transforms/Unroll/Protections.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace convergent_unroll;

Expectation convergent_unroll::getExpectation(const Function &Version) {
  return cantFail(Expectation::parse(
      Version.getFnAttribute(marker::Expects).getValueAsString()));
}

static Function &copyForVersion(Function &F, unsigned Number) {
  ValueToValueMapTy Map;
  Function &Copy = *CloneFunction(&F, Map);
  Copy.setName(getVersionName(F, Number));
  Copy.setComdat(nullptr);
  Copy.addFnAttr(marker::Version, utostr(Number));
  Copy.addFnAttr(marker::CopyOf, getWrittenName(F));
  return Copy;
}

/// Gives \p Version callees of its own. A second caller would make LLVM less
/// willing to inline the originals, and their loops could not have other
/// counts.
static void copyCallees(Function &Version, unsigned Number) {
  DenseMap<Function *, Function *> Copies;
  SmallVector<Function *> Pending{&Version};
  while (!Pending.empty()) {
    for (Instruction &I : instructions(Pending.pop_back_val())) {
      auto *Call = dyn_cast<CallBase>(&I);
      Function *Callee = Call ? Call->getCalledFunction() : nullptr;
      if (!Callee || Callee->isDeclaration() || Callee->isInterposable() ||
          Callee->hasFnAttribute(Attribute::NoInline))
        continue;
      Function *&Copy = Copies[Callee];
      if (!Copy) {
        Copy = &copyForVersion(*Callee, Number);
        Copy->setLinkage(GlobalValue::InternalLinkage);
        Pending.push_back(Copy);
      }
      Call->setCalledFunction(Copy);
    }
  }
}

static bool checkExpectation(const Expectation &Expected, Function &Kernel,
                             const Target &T) {
  bool IsValid = true;
  for (const LaunchFact &Fact : Expected.Facts) {
    if (Error Problem = checkFact(Fact, Kernel, T)) {
      Kernel.getContext().emitError("the fact '" + Fact.str() +
                                    "' does not fit '" + getSourceName(Kernel) +
                                    "': " + toString(std::move(Problem)));
      IsValid = false;
    }
  }
  return IsValid;
}

/// Why the body of \p Kernel cannot be in it twice; empty if it can.
static std::string findWhyNotCopyable(Function &Kernel, const Target &T) {
  if (Kernel.hasOptNone())
    return "it is not optimised";
  std::string Asm;
  for (Function *F : findWithCallees(&Kernel)) {
    for (const Instruction &I : instructions(F)) {
      const auto *Call = dyn_cast<CallBase>(&I);
      if (I.getParent()->hasAddressTaken() || isa<ConvergenceControlInst>(I) ||
          (Call && Call->cannotDuplicate()))
        return "it holds a computed goto, a convergence token or a noduplicate "
               "call";
      if (Call && Call->isInlineAsm())
        Asm.append(cast<InlineAsm>(Call->getCalledOperand())->getAsmString()) +=
            '\n';
    }
  }
  std::optional<std::string> Name = T.findFixedAsmName(Asm);
  return Name ? "its asm would define '" + *Name + "' again" : "";
}

static void createVersion(const Expectation &Expected, Function &Kernel,
                          const Target &T) {
  unsigned Number = findVersions(Kernel).size() + 1;
  if (Number > MaxVersions)
    return Kernel.getContext().emitError(
        "'" + Expected.str() +
        "' is one expectation too many: a kernel has at most " +
        Twine(MaxVersions) + " versions");
  if (!checkExpectation(Expected, Kernel, T))
    return;
  if (std::string Why = findWhyNotCopyable(Kernel, T); !Why.empty())
    return warn(Kernel, "NotSpecialised",
                "'" + getSourceName(Kernel) + "' is not specialised: " + Why);

  markChanged(Kernel);
  Function &Version = copyForVersion(Kernel, Number);
  // Nothing calls it, and it must last until it is merged.
  Version.setLinkage(GlobalValue::ExternalLinkage);
  Version.addFnAttr(marker::Expects, Expected.str());
  copyCallees(Version, Number);
  for (const LaunchFact &Fact : Expected.Facts)
    assumeOfArgument(Fact, Version);
}

PreservedAnalyses CreateVersionsPass::run(Module &M,
                                          ModuleAnalysisManager &) const {
  auto Defined =
      find_if(M, [](const Function &F) { return !F.isDeclaration(); });
  if (!Target::isDevice(M) || Defined == M.end())
    return PreservedAnalyses::all();
  const std::vector<Expectation> &Tuned =
      Setup.getContext(M).Asked.Tuned.Expectations;
  if (Setup.Options.Expectations.empty() && Tuned.empty())
    return PreservedAnalyses::all();
  OperationInfo &Ops = Setup.getContext(M).Ops;
  SmallVector<Function *> Kernels;
  for (Function &F : M)
    if (!F.isDeclaration() && Ops.getTarget(F).isKernel() &&
        !Target::getKernelOfBody(F))
      Kernels.push_back(&F);

  for (const Expectation &Expected : Setup.Options.Expectations) {
    bool IsUsed = false;
    for (Function *Kernel : Kernels) {
      if (Expected.Kernel != Kernel->getName() &&
          Expected.Kernel != getSourceName(*Kernel))
        continue;
      IsUsed = true;
      createVersion(Expected, *Kernel, Ops.getTarget(*Kernel));
    }
    if (!IsUsed)
      warn(*Defined, "UnusedExpectation",
           "the expectation '" + Expected.str() +
               "' names no kernel of this file");
  }
  // The command line comes first, and may leave no room.
  for (const Expectation &Expected : Tuned)
    if (Function *Kernel = M.getFunction(Expected.Kernel);
        is_contained(Kernels, Kernel) &&
        findVersions(*Kernel).size() < MaxVersions)
      createVersion(Expected, *Kernel, Ops.getTarget(*Kernel));
  // The facts may let LLVM unroll loops that nothing is asked of.
  if (any_of(M, getVersionNumber))
    hideDynamicSharedNames(M);
  return PreservedAnalyses::none();
}

PreservedAnalyses AssumeFactsPass::run(Function &F,
                                       FunctionAnalysisManager &) const {
  if (!getKernelOfVersion(F))
    return PreservedAnalyses::all();
  for (const LaunchFact &Fact : getExpectation(F).Facts)
    assumeOfReads(Fact, F, Setup.getContext(*F.getParent()).Ops);
  return PreservedAnalyses::allInSet<CFGAnalyses>();
}
