//===- FinishIvdep.cpp - ivdep at the end of the pipeline -----------------===//
//
// FPGA tools read what the SPIR-V translator reads:
//
//   ivdep                       !{"llvm.loop.ivdep.enable"}
//   ivdep safelen(4)            !{"llvm.loop.ivdep.safelen", i32 4}
//   ivdep safelen(4) array(A)   !{"llvm.loop.parallel_access_indices", !A, 4}
//                               and !llvm.index.group !A on A's subscripts
//
// No pass keeps these up to date, so they are written last.
//
//===----------------------------------------------------------------------===//

#include "ConvergentUnroll/Analysis/Memory/MemoryObjects.h"
#include "ConvergentUnroll/Analysis/SourceNames.h"
#include "ConvergentUnroll/Target/Fpga.h"
#include "ConvergentUnroll/Transforms/Ivdep/AnnotationPasses.h"
#include "ConvergentUnroll/Transforms/Ivdep/Brackets.h"
#include "llvm/ADT/SetOperations.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;
using namespace convergent_unroll;

static MDNode *makeHint(LLVMContext &Context, StringRef Name, MDNode *Group,
                        unsigned Safelen) {
  SmallVector<Metadata *, 3> Operands{MDString::get(Context, Name)};
  if (Group)
    Operands.push_back(Group);
  if (Safelen != IvdepPromise::Unlimited)
    Operands.push_back(ConstantAsMetadata::get(
        ConstantInt::get(Type::getInt32Ty(Context), Safelen)));
  return MDNode::get(Context, Operands);
}

/// Whether \p I touches no memory that iterations could share: it is a barrier
/// or a hint, say, or uses a variable that any optimiser will put in a
/// register.
static bool isNoAccess(const Instruction &I, OperationInfo &Ops) {
  if (!I.mayReadOrWriteMemory())
    return true;
  if (const Value *Pointer = getLoadStorePointerOperand(&I))
    return isa<AllocaInst>(Pointer) &&
           isAllocaPromotable(cast<AllocaInst>(Pointer));
  const auto *Call = dyn_cast<CallBase>(&I);
  if (!Call)
    return false;
  if (isa<IntrinsicInst>(Call) &&
      cast<IntrinsicInst>(Call)->isAssumeLikeIntrinsic())
    return true;
  std::optional<Operation> Op = Ops.getTarget(*I.getFunction()).describe(*Call);
  return Op && Op->Memory == Writes::Nothing &&
         Op->Publishes != Publication::Anyone &&
         none_of(Call->args(), [](const Use &Arg) {
           return !Arg->getType()->isIntOrIntVectorTy() &&
                  !Arg->getType()->isFPOrFPVectorTy();
         });
}

/// The translator extends a subscript's group to all the subscripts of its
/// base.
static bool coversWholeArray(ArrayRef<Instruction *> Covered,
                             ArrayRef<Instruction *> Others) {
  SmallPtrSet<const Value *, 4> Bases;
  for (const Instruction *I : Covered)
    if (const Value *Pointer = getLoadStorePointerOperand(I))
      set_union(Bases, getObjects(Pointer));
  return none_of(Others, [&](const Instruction *I) {
    return any_of(I->operands(), [&](const Value *Operand) {
      return Operand->getType()->isPointerTy() &&
             any_of(getObjects(Operand),
                    [&](const Value *Base) { return Bases.contains(Base); });
    });
  });
}

/// The hints have no exceptions, so a promise with any is not restated.
static void addFpgaHints(Loop &L, const IvdepInfo &Info, OperationInfo &Ops) {
  LLVMContext &Context = L.getHeader()->getContext();
  SmallVector<MDNode *, 2> Hints;
  unsigned Safelen = 0;
  for (const IvdepPromise &Promise : Info.promises()) {
    SmallVector<Instruction *> Covered, Others;
    for (BasicBlock *Block : L.blocks())
      for (Instruction &I : *Block)
        if (!isNoAccess(I, Ops))
          (Info.covers(Promise, I) ? Covered : Others).push_back(&I);
    if (Others.empty())
      Safelen = std::max(Safelen, Promise.Safelen);
    if (Promise.NamesArray && coversWholeArray(Covered, Others)) {
      Hints.push_back(makeHint(Context, "llvm.loop.parallel_access_indices",
                               Promise.Group, Promise.Safelen));
      for (Instruction *I : Covered)
        if (auto *Subscript = dyn_cast_or_null<GetElementPtrInst>(
                getLoadStorePointerOperand(I)))
          addAccessGroup(*Subscript, Context.getMDKindID("llvm.index.group"),
                         *Promise.Group);
    } else if (!Others.empty()) {
      OptimizationRemarkEmitter(L.getHeader()->getParent(), nullptr).emit([&] {
        return OptimizationRemarkMissed(PassName, "IvdepNotRestated",
                                        L.getStartLoc(), L.getHeader())
               << "#pragma ivdep is not passed on to FPGA tools: it does not "
                  "cover "
               << describeObstacle(*Others.front(), Ops)
               << ", and their hint would";
      });
    }
  }
  if (Safelen != 0)
    Hints.push_back(makeHint(Context,
                             Safelen == IvdepPromise::Unlimited
                                 ? "llvm.loop.ivdep.enable"
                                 : "llvm.loop.ivdep.safelen",
                             nullptr, Safelen));
  L.setLoopID(
      makePostTransformationMetadata(Context, L.getLoopID(), {}, Hints));
}

static void finishLoop(Loop &L, OperationInfo &Ops) {
  if (!areBracketsIntact(L) ||
      getBooleanLoopAttribute(&L, "llvm.loop.isvectorized")) {
    setPromises(L, {});
    return;
  }
  IvdepInfo Info(L);
  setPromises(L, Info.promises());
  if (mayTargetFpga(*L.getHeader()->getModule()))
    addFpgaHints(L, Info, Ops);
}

PreservedAnalyses FinishIvdepPass::run(Function &F,
                                       FunctionAnalysisManager &FAM) const {
  PreservedAnalyses Preserved = WriteScopesPass{{}, MAM}.run(F, FAM);
  if (!F.getParent()->getFunction("llvm.sideeffect"))
    return Preserved;

  for (Loop *L : FAM.getResult<LoopAnalysis>(F).getLoopsInPreorder())
    if (hasBrackets(*L))
      finishLoop(*L, getOperationInfo(*F.getParent(), MAM));
  for (Instruction &I : make_early_inc_range(instructions(F)))
    if (isBracket(I))
      I.eraseFromParent();
  return PreservedAnalyses::none();
}
