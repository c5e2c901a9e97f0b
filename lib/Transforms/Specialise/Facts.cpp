//===- Facts.cpp - Tests and assumes facts of a launch --------------------===//

#include "ConvergentUnroll/Transforms/Specialise/Facts.h"
#include "ConvergentUnroll/Support/Markers.h"
#include "ConvergentUnroll/Target/LoadedCoordinate.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace convergent_unroll;

static Coordinate getCoordinate(const LaunchFact &Fact) {
  return {Fact.Of == LaunchFact::Block ? Coordinate::BlockSize
                                       : Coordinate::GridSize,
          Fact.Index};
}

/// The struct that \p Arg stands for, if it is passed in memory.
static Type *getRecordType(const Argument &Arg) {
  return Arg.hasByValAttr() || Arg.hasByRefAttr()
             ? Arg.getPointeeInMemoryValueType()
             : nullptr;
}

/// The type of what \p Fact is about, which must be an argument of \p Kernel;
/// null if no field starts at its offset.
static Type *getSubjectType(const LaunchFact &Fact, const Function &Kernel) {
  const Argument &Arg = *Kernel.getArg(Fact.Index);
  Type *Ty = getRecordType(Arg);
  // AMDGPU passes a struct of one field as that field.
  if (!Ty)
    return Fact.Offset.value_or(0) == 0 ? Arg.getType() : nullptr;
  if (!Fact.Offset)
    return Ty;
  const DataLayout &Layout = Kernel.getDataLayout();
  APInt Offset(64, *Fact.Offset);
  if (Offset.uge(Layout.getTypeAllocSize(Ty)))
    return nullptr;
  while (Ty->isAggregateType())
    if (!Layout.getGEPIndexForOffset(Ty, Offset))
      return nullptr;
  return Offset.isZero() ? Ty : nullptr;
}

static bool canReadCoordinate(const LaunchFact &Fact, Function &Kernel,
                              const Target &T) {
  IRBuilder<> Builder(&*Kernel.getEntryBlock().getFirstInsertionPt());
  Value *Read = T.emitCoordinate(Builder, getCoordinate(Fact));
  if (Read)
    RecursivelyDeleteTriviallyDeadInstructions(Read);
  return Read;
}

Error convergent_unroll::checkFact(const LaunchFact &Fact, Function &Kernel,
                                   const Target &T) {
  Type *Ty = Type::getInt32Ty(Kernel.getContext());
  if (Fact.Of != LaunchFact::Argument) {
    if (!T.getRegisterBudget() || !canReadCoordinate(Fact, Kernel, T))
      return createStringError("this target cannot test it");
  } else if (Fact.Index >= Kernel.arg_size()) {
    return createStringError("the kernel has " + Twine(Kernel.arg_size()) +
                             " arguments, which count from 0");
  } else {
    Ty = getSubjectType(Fact, Kernel);
  }

  if (!Ty)
    return createStringError("no field starts at that offset");
  if (Ty->isAggregateType())
    return createStringError("that is a struct; name a field by its offset");
  if (Ty->isPointerTy())
    return Fact.IsMultiple && isPowerOf2_64(Fact.Number) &&
                   Fact.Number <= Value::MaximumAlignment
               ? Error::success()
               : createStringError(
                     "a pointer can only have an alignment, a power of two");
  if (!Ty->isIntegerTy() || Ty->getIntegerBitWidth() > 64)
    return createStringError("that is neither an integer nor a pointer");
  unsigned Bits = Ty->getIntegerBitWidth();
  bool Fits = Fact.IsNegative   ? Bits > 1 && isIntN(Bits, int64_t(Fact.Number))
              : Fact.IsMultiple ? Fact.Number <= uint64_t(maxIntN(Bits))
                                : isUIntN(Bits, Fact.Number);
  return Fits ? Error::success()
              : createStringError("the number is too large for its " +
                                  Twine(Bits) + " bits");
}

static Constant *getNumber(const LaunchFact &Fact, Type *Ty) {
  return ConstantInt::get(
      Ty, APInt(64, Fact.Number).zextOrTrunc(Ty->getIntegerBitWidth()));
}

static Value *emitTest(const LaunchFact &Fact, Value *Subject,
                       IRBuilderBase &Builder) {
  if (Subject->getType()->isPointerTy())
    Subject = Builder.CreatePtrToInt(Subject, Builder.getInt64Ty());
  Constant *Number = getNumber(Fact, Subject->getType());
  if (!Fact.IsMultiple)
    return Builder.CreateICmpEQ(Subject, Number);
  return Builder.CreateIsNull(isPowerOf2_64(Fact.Number)
                                  ? Builder.CreateAnd(Subject, Fact.Number - 1)
                                  : Builder.CreateSRem(Subject, Number));
}

Value *convergent_unroll::emitFactTest(const LaunchFact &Fact,
                                       IRBuilderBase &Builder,
                                       const Target &T) {
  if (Fact.Of != LaunchFact::Argument)
    return emitTest(Fact, T.emitCoordinate(Builder, getCoordinate(Fact)),
                    Builder);
  Function &Kernel = *Builder.GetInsertBlock()->getParent();
  Argument *Arg = Kernel.getArg(Fact.Index);
  if (!getRecordType(*Arg))
    return emitTest(Fact, Arg, Builder);
  Value *Field = Builder.CreateAlignedLoad(
      getSubjectType(Fact, Kernel),
      Builder.CreateConstInBoundsGEP1_32(Builder.getInt8Ty(), Arg,
                                         *Fact.Offset),
      commonAlignment(Arg->getParamAlign().valueOrOne(), *Fact.Offset));
  // The host need not have set every field.
  return Builder.CreateFreeze(emitTest(Fact, Field, Builder));
}

/// Has the users of the integer \p V know \p Fact of its \p Bits bits from \p
/// Shift on. Masks do that better than assumptions, which few passes read.
static void assumeOfBits(const LaunchFact &Fact, Value &V, unsigned Shift,
                         unsigned Bits, IRBuilderBase &Builder) {
  unsigned Width = V.getType()->getIntegerBitWidth();
  SmallVector<Use *> Uses(make_pointer_range(V.uses()));
  APInt Known = APInt::getBitsSet(
      Width, Shift,
      Shift + (Fact.IsMultiple
                   ? std::min<unsigned>(countr_zero(Fact.Number), Bits)
                   : Bits));
  APInt Ones = APInt(64, Fact.Number).zextOrTrunc(Width).shl(Shift) & Known;
  Value *Informed = Known.isAllOnes()
                        ? Builder.getInt(Ones)
                        : Builder.CreateOr(Builder.CreateAnd(&V, ~Known), Ones);
  for (Use *U : Uses)
    U->set(Informed);
  if (Fact.IsMultiple && !isPowerOf2_64(Fact.Number) && Bits == Width &&
      Fact.Number <= uint64_t(maxIntN(std::min(Width, 64U))))
    Builder.CreateAssumption(emitTest(Fact, Informed, Builder));
}

void convergent_unroll::assumeOfArgument(const LaunchFact &Fact,
                                         Function &Version) {
  if (Fact.Of != LaunchFact::Argument ||
      getRecordType(*Version.getArg(Fact.Index)))
    return;
  Argument &Arg = *Version.getArg(Fact.Index);
  if (Arg.getType()->isPointerTy()) {
    Arg.addAttr(Attribute::getWithAlignment(
        Arg.getContext(),
        std::max(Align(Fact.Number), Arg.getParamAlign().valueOrOne())));
    return;
  }
  IRBuilder<> Builder(&*Version.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  assumeOfBits(Fact, Arg, 0, Arg.getType()->getIntegerBitWidth(), Builder);
}

/// Collects the loads through \p Address. Gives false if anything may change
/// its memory, since a kernel is free to write its own arguments.
static bool findLoads(Value &Address, SmallVectorImpl<LoadInst *> &Loads) {
  return all_of(Address.uses(), [&](Use &U) {
    if (auto *Load = dyn_cast<LoadInst>(U.getUser())) {
      Loads.push_back(Load);
      return true;
    }
    if (const auto *Call = dyn_cast<CallBase>(U.getUser()))
      return Call->isArgOperand(&U) && Call->doesNotCapture(U.getOperandNo()) &&
             Call->onlyReadsMemory(U.getOperandNo()) && !Call->isInlineAsm();
    return isa<GetElementPtrInst, AddrSpaceCastInst>(U.getUser()) &&
           findLoads(*U.getUser(), Loads);
  });
}

/// Gives false if the read \p I has been told of \p Fact before.
static bool markAsInformed(Instruction &I, const LaunchFact &Fact) {
  MDNode *Told = I.getMetadata(marker::Expects);
  MDNode *WithThis = MDNode::concatenate(
      Told, MDNode::get(I.getContext(),
                        MDString::get(I.getContext(), Fact.getSubject())));
  I.setMetadata(marker::Expects, WithThis);
  return WithThis != Told && !I.use_empty();
}

static void assumeOfField(const LaunchFact &Fact, Function &Version) {
  Argument &Arg = *Version.getArg(Fact.Index);
  SmallVector<LoadInst *> Loads;
  if (!getRecordType(Arg) || !findLoads(Arg, Loads))
    return;
  const DataLayout &Layout = Version.getDataLayout();
  uint64_t Bits = Layout.getTypeSizeInBits(getSubjectType(Fact, Version));
  for (LoadInst *Load : Loads) {
    int64_t Start = 0;
    if (!Load->isSimple() ||
        GetPointerBaseWithConstantOffset(Load->getPointerOperand(), Start,
                                         Layout) != &Arg)
      continue;
    // SROA reads neighbouring fields of a copied struct as one integer.
    int64_t Shift = (*Fact.Offset - Start) * 8;
    Type *Ty = Load->getType();
    if (!Ty->isIntOrPtrTy() || Shift < 0 ||
        Shift + Bits > Layout.getTypeSizeInBits(Ty))
      continue;
    IRBuilder<> Builder(Load->getNextNode());
    if (Ty->isIntegerTy() && markAsInformed(*Load, Fact))
      assumeOfBits(Fact, *Load, Shift, Bits, Builder);
    else if (Ty->isPointerTy() && Shift == 0 && Fact.IsMultiple &&
             isPowerOf2_64(Fact.Number) &&
             Fact.Number <= Value::MaximumAlignment)
      Load->setMetadata(
          LLVMContext::MD_align,
          MDNode::get(Load->getContext(),
                      ConstantAsMetadata::get(Builder.getInt64(Fact.Number))));
  }
}

void convergent_unroll::assumeOfReads(const LaunchFact &Fact, Function &Version,
                                      OperationInfo &Ops) {
  if (Fact.Of == LaunchFact::Argument)
    return assumeOfField(Fact, Version);
  Coordinate::Kind Size = getCoordinate(Fact).What;
  Coordinate::Kind Index = Fact.Of == LaunchFact::Block
                               ? Coordinate::ThreadIndex
                               : Coordinate::BlockIndex;
  for (Instruction &I : instructions(Version)) {
    std::optional<Coordinate> Read = Ops.getCoordinate(I);
    if (!Read)
      Read = getLoadedCoordinate(I);
    if (!Read || Read->Dimension != Fact.Index || !I.getType()->isIntegerTy() ||
        (Read->What != Size && (Read->What != Index || Fact.IsMultiple)) ||
        !markAsInformed(I, Fact))
      continue;
    IRBuilder<> Builder(I.getNextNode());
    unsigned Bits = I.getType()->getIntegerBitWidth();
    if (Read->What == Size)
      assumeOfBits(Fact, I, 0, Bits, Builder);
    else if (isa<IntrinsicInst>(I))
      cast<CallBase>(I).addRangeRetAttr(
          ConstantRange(APInt(Bits, 0), APInt(Bits, Fact.Number)));
  }
}
