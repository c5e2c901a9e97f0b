//===- LowerAnnotations.cpp - Replace the front end's markers -------------===//
//
//   llvm.annotation(ptrtoint &A[0], "convergent_unroll.ivdep.array"), if any
//   llvm.annotation(safelen or 0, "convergent_unroll.ivdep")
//   llvm.var.annotation(A, "convergent_unroll.numbanks=8"), and the same in
//   llvm.global.annotations
//
// All of them hinder optimisation, and the last stops the SPIR-V back end.
//
//===----------------------------------------------------------------------===//

#include "ConvergentUnroll/Analysis/Memory/Annotations.h"
#include "ConvergentUnroll/Analysis/Source/FpgaDirectives.h"
#include "ConvergentUnroll/Target/Target.h"
#include "ConvergentUnroll/Transforms/Ivdep/AnnotationPasses.h"
#include "ConvergentUnroll/Transforms/Ivdep/LowerIvdep.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace convergent_unroll;

/// Calls and entries of llvm.global.annotations both start with the subject,
/// the text and the file name.
static StringRef getText(const User &Annotation) {
  StringRef Text;
  getConstantStringInfo(Annotation.getOperand(1), Text);
  return Text;
}

static bool isAnnotation(const Function *F) {
  return F && (F->getIntrinsicID() == Intrinsic::annotation ||
               F->getIntrinsicID() == Intrinsic::var_annotation);
}

/// Gives false if \p Annotation is not an attribute of a memory.
static bool lowerBanking(const User &Annotation) {
  auto [Name, Digits] = getText(Annotation).split('=');
  uint32_t Number = 0;
  if (!Name.starts_with(MemoryAttributePrefix) ||
      Digits.getAsInteger(10, Number))
    return false;
  LLVMContext &Context = Annotation.getContext();
  MDNode *Node = MDNode::get(Context, ConstantAsMetadata::get(ConstantInt::get(
                                          Type::getInt32Ty(Context), Number)));
  Value *Array = Annotation.getOperand(0)->stripPointerCasts();
  if (auto *Global = dyn_cast<GlobalVariable>(Array))
    Global->setMetadata(Name, Node);
  else if (auto *Slot = dyn_cast<AllocaInst>(Array))
    Slot->setMetadata(Name, Node);
  return true;
}

static bool lowerGlobals(Module &M) {
  GlobalVariable *List = M.getNamedGlobal("llvm.global.annotations");
  if (!List || !List->hasInitializer())
    return false;
  SmallVector<Constant *> Kept;
  for (Value *Entry : List->getInitializer()->operands())
    if (!lowerBanking(*cast<Constant>(Entry)))
      Kept.push_back(cast<Constant>(Entry));
  if (Kept.size() == List->getInitializer()->getNumOperands())
    return false;
  if (!Kept.empty()) {
    auto *Type = ArrayType::get(Kept.front()->getType(), Kept.size());
    auto *Shorter =
        new GlobalVariable(M, Type, List->isConstant(), List->getLinkage(),
                           ConstantArray::get(Type, Kept));
    Shorter->copyAttributesFrom(List);
    Shorter->takeName(List);
  }
  List->eraseFromParent();
  return true;
}

static bool lowerFunction(Function &F) {
  using namespace PatternMatch;
  SmallVector<Instruction *> Markers;
  MapVector<BasicBlock *, SmallVector<IvdepClauses, 1>> Loops;
  Value *Array = nullptr;
  for (Instruction &I : instructions(F)) {
    auto *Call = dyn_cast<CallInst>(&I);
    if (!Call || !isAnnotation(Call->getCalledFunction()))
      continue;
    Value *Subject = Call->getArgOperand(0);
    if (getText(*Call) == IvdepArrayName) {
      // Anything but a pointer names no access.
      if (!match(Subject, m_ZExtOrSelf(m_PtrToInt(m_Value(Array)))))
        Array = Subject;
    } else if (auto *Number = dyn_cast<ConstantInt>(Subject);
               Number && getText(*Call) == IvdepName) {
      unsigned Safelen = Number->getLimitedValue(IvdepPromise::Unlimited);
      Loops[I.getParent()].push_back(
          {Safelen ? Safelen : IvdepPromise::Unlimited,
           std::exchange(Array, nullptr)});
    } else if (!lowerBanking(*Call)) {
      continue;
    }
    Markers.push_back(Call);
  }

  if (!Loops.empty() && Target::isDevice(*F.getParent())) {
    DominatorTree DT(F);
    LoopInfo LI(DT);
    for (auto &[Marked, Pragmas] : Loops)
      lowerIvdep(*Marked, Pragmas, DT, LI);
  }
  for (Instruction *Marker : Markers) {
    Value *Subject = Marker->getOperand(0);
    if (!Marker->use_empty())
      Marker->replaceAllUsesWith(Subject);
    Marker->eraseFromParent();
    RecursivelyDeleteTriviallyDeadInstructions(Subject);
  }
  return !Markers.empty();
}

/// Erases the texts and file names that only the markers used.
static void eraseUnusedStrings(Module &M) {
  for (GlobalVariable &Global : make_early_inc_range(M.globals())) {
    Global.removeDeadConstantUsers();
    if (Global.getSection() == "llvm.metadata" && Global.hasPrivateLinkage() &&
        Global.use_empty())
      Global.eraseFromParent();
  }
}

PreservedAnalyses LowerAnnotationsPass::run(Module &M,
                                            ModuleAnalysisManager &) {
  bool Changed = lowerGlobals(M);
  if (any_of(M, [](const Function &F) { return isAnnotation(&F); }))
    for (Function &F : M)
      Changed |= lowerFunction(F);
  if (!Changed)
    return PreservedAnalyses::all();
  eraseUnusedStrings(M);
  return PreservedAnalyses::none();
}
