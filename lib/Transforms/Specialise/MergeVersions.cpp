//===- MergeVersions.cpp - Puts versions into their kernels ---------------===//

#include "ConvergentUnroll/Analysis/SourceNames.h"
#include "ConvergentUnroll/Plan/Remarks.h"
#include "ConvergentUnroll/Support/Versions.h"
#include "ConvergentUnroll/Transforms/Specialise/Facts.h"
#include "ConvergentUnroll/Transforms/Specialise/SpecialisePasses.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace convergent_unroll;

static cl::opt<std::string> MissAsm(
    "convergent-unroll-miss-asm", cl::Hidden,
    cl::desc("For unroll-nvcc: asm that takes the place of the general code in "
             "a kernel that has versions"));

namespace {

/// What facts can improve, counted in one function.
struct Tally {
  explicit Tally(Function &F) {
    Loops = LoopInfo(DominatorTree(F)).getLoopsInPreorder().size();
    for (Instruction &I : instructions(F)) {
      Divisions += I.isIntDivRem() && !isa<Constant>(I.getOperand(1));
      AlignedAccesses +=
          isa<LoadInst, StoreInst>(I) && getLoadStoreAlignment(&I) >= 16;
    }
  }
  unsigned Loops = 0, Divisions = 0, AlignedAccesses = 0;
};

} // namespace

static void reportVersion(Function &Kernel, Function &Version) {
  OptimizationRemarkEmitter(&Kernel, nullptr).emit([&] {
    Tally Before(Kernel), After(Version);
    SmallVector<std::string> Gains;
    auto Compare = [&](StringRef What, unsigned Tally::*Count) {
      if (After.*Count != Before.*Count)
        Gains.push_back(What.str() + " " + utostr(Before.*Count) + " -> " +
                        utostr(After.*Count));
    };
    Compare("loops", &Tally::Loops);
    Compare("divisions by a variable", &Tally::Divisions);
    Compare("accesses aligned to 16 bytes", &Tally::AlignedAccesses);
    Gains.push_back("instructions " + utostr(Kernel.getInstructionCount()) +
                    " -> " + utostr(Version.getInstructionCount()));
    Expectation Expected = getExpectation(Version);
    return OptimizationRemark(PassName, "Specialised", &Kernel)
           << "version " << ore::NV("Version", getVersionNumber(Version))
           << " of '" << getSourceName(Kernel) << "' assumes "
           << ore::NV("Facts", join(map_range(Expected.Facts,
                                              std::mem_fn(&LaunchFact::str)),
                                    ", "))
           << ": " << ore::NV("Gains", join(Gains, ", "));
  });
}

/// Makes \p Version a function that LLVM can inline into \p Kernel as it is.
static void prepareForInlining(Function &Version, Function &Kernel) {
  // Protecting the version's copies may have taken these promises back.
  for (auto [Own, General] : zip_equal(Version.args(), Kernel.args()))
    if (!Own.hasNoAliasAttr())
      General.removeAttr(Attribute::NoAlias);
  if (Version.getMemoryEffects() != Kernel.getMemoryEffects())
    Kernel.setMemoryEffects(Kernel.getMemoryEffects() |
                            Version.getMemoryEffects());
  // With `byval` the inliner would copy a struct to the stack, and it would
  // turn `noalias` into scopes that hold across barriers.
  Version.setAttributes(AttributeList::get(
      Version.getContext(), Version.getAttributes().getFnAttrs(), {}, {}));
  Version.setCallingConv(CallingConv::C);
}

static void replaceGeneralCode(Function &Kernel) {
  IRBuilder<> Builder(BasicBlock::Create(Kernel.getContext(), "miss", &Kernel,
                                         &Kernel.getEntryBlock()));
  Builder.CreateCall(
      InlineAsm::get(FunctionType::get(Builder.getVoidTy(), /*isVarArg=*/false),
                     MissAsm, "~{memory}", /*hasSideEffects=*/true));
  Builder.CreateRetVoid();
  removeUnreachableBlocks(Kernel);
}

/// Has \p Kernel start by running \p Version instead, if its facts hold. They
/// are the same for the whole grid, so all threads go the same way.
static void merge(Function &Version, Function &Kernel, const Target &T) {
  Expectation Expected = getExpectation(Version);
  prepareForInlining(Version, Kernel);
  BasicBlock &Entry = Kernel.getEntryBlock();
  SmallVector<AllocaInst *> Slots;
  for (Instruction &I : Entry)
    if (auto *Slot = dyn_cast<AllocaInst>(&I); Slot && Slot->isStaticAlloca())
      Slots.push_back(Slot);
  BasicBlock *General = Entry.splitBasicBlock(Entry.begin(), "general");
  for (AllocaInst *Slot : Slots)
    Slot->moveBefore(Entry, Entry.getTerminator()->getIterator());
  Entry.getTerminator()->eraseFromParent();

  IRBuilder<> Builder(&Entry);
  if (DISubprogram *Scope = Kernel.getSubprogram())
    Builder.SetCurrentDebugLocation(
        DILocation::get(Kernel.getContext(), Scope->getLine(), 0, Scope));
  // AMDGPU has by now noted which of its hidden arguments the kernel reads.
  if (any_of(Expected.Facts, [](const LaunchFact &Fact) {
        return Fact.Of != LaunchFact::Argument;
      }))
    Kernel.removeFnAttr("amdgpu-no-implicitarg-ptr");
  SmallVector<Value *> Tests;
  for (const LaunchFact &Fact : Expected.Facts)
    Tests.push_back(emitFactTest(Fact, Builder, T));
  auto *Special =
      BasicBlock::Create(Kernel.getContext(), "specialised", &Kernel, General);
  Builder.CreateCondBr(Builder.CreateAnd(Tests), Special, General);

  Builder.SetInsertPoint(Special);
  CallInst *Call = Builder.CreateCall(
      &Version, SmallVector<Value *>(make_pointer_range(Kernel.args())));
  Builder.CreateRetVoid();
  InlineFunctionInfo Info;
  if (!InlineFunction(*Call, Info).isSuccess() ||
      verifyFunction(Kernel, &errs()))
    report_fatal_error("convergent-unroll could not merge a version of '" +
                       Kernel.getName() + "'; compile it without expectations");
}

PreservedAnalyses MergeVersionsPass::run(Module &M,
                                         ModuleAnalysisManager &MAM) {
  SetVector<Function *> Kernels;
  for (Function &F : M)
    if (Function *Kernel = getKernelOfVersion(F))
      Kernels.insert(Kernel);
  if (Kernels.empty())
    return PreservedAnalyses::all();

  auto &FAM = MAM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  for (Function *Kernel : Kernels) {
    SmallVector<Function *, 1> Versions = findVersions(*Kernel);
    for (Function *Version : Versions)
      if (!Version->isDeclaration())
        reportVersion(*Kernel, *Version);
    if (!MissAsm.empty())
      replaceGeneralCode(*Kernel);
    // The version that is merged last is tested first.
    for (Function *Version : reverse(Versions)) {
      if (!Version->isDeclaration())
        merge(*Version, *Kernel, getOperationInfo(M, MAM).getTarget(*Kernel));
      FAM.clear(*Version, Version->getName());
      Version->eraseFromParent();
    }
    for (Instruction &I : instructions(Kernel))
      I.setMetadata(marker::Expects, nullptr);
  }
  for (Function &F : M) {
    F.removeFnAttr(marker::Version);
    F.removeFnAttr(marker::CopyOf);
  }
  return PreservedAnalyses::none();
}
