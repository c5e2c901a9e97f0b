//===- LowerOpenCL.cpp - What OpenCL's built-in functions do --------------===//

#include "ConvergentUnroll/Target/Builtins.h"
#include "Lowering.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::report;

static Value *lowerArithmetic(IRBuilderBase &Builder, CallBase &Call,
                              StringRef Name) {
  Type *Result = Call.getType();
  const SmallVector<Value *, 3> Args(Call.args());
  if (any_of(Args, [&](Value *Arg) { return Arg->getType() != Result; }))
    return nullptr;
  // The Itanium mangling of char, short, int and long.
  const bool IsSigned =
      StringRef("csil").contains(Call.getCalledOperand()->getName().back());
  const auto Choose = [&](bool Larger, Value *A, Value *B) {
    const Intrinsic::ID IDs[][2] = {{Intrinsic::umin, Intrinsic::umax},
                                    {Intrinsic::smin, Intrinsic::smax},
                                    {Intrinsic::minnum, Intrinsic::maxnum}};
    return Builder.CreateBinaryIntrinsic(
        IDs[Result->isFPOrFPVectorTy() ? 2 : +IsSigned][Larger], A, B);
  };

  if (Args.size() == 2 && is_contained({"min", "max", "fmin", "fmax"}, Name))
    return Choose(Name.ends_with("max"), Args[0], Args[1]);
  if (Args.size() == 3 && Name == "clamp")
    return Choose(false, Choose(true, Args[0], Args[1]), Args[2]);
  if (Result->isFPOrFPVectorTy())
    return Args.size() == 3 && (Name == "mad" || Name == "fma")
               ? Builder.CreateIntrinsic(Intrinsic::fma, Result, Args)
               : nullptr;
  if (Args.size() == 2 && Name == "mul24")
    return Builder.CreateMul(Args[0], Args[1]);
  if (Args.size() == 3 && Name == "mad24")
    return Builder.CreateAdd(Builder.CreateMul(Args[0], Args[1]), Args[2]);
  return nullptr;
}

static Value *lowerLinearIndex(IRBuilderBase &Builder, CallBase &Call,
                               StringRef Index, StringRef Size) {
  const auto Ask = [&](StringRef Query, unsigned Dimension) {
    return Builder.CreateCall(Call.getModule()->getOrInsertFunction(
                                  Query, Call.getType(), Builder.getInt32Ty()),
                              Builder.getInt32(Dimension));
  };
  Value *Linear = Ask(Index, 2);
  for (const unsigned Dimension : {1, 0}) {
    Linear = Builder.CreateMul(Linear, Ask(Size, Dimension));
    Linear = Builder.CreateAdd(Linear, Ask(Index, Dimension));
  }
  return Linear;
}

/// vload4(offset, p), vstore_half(data, offset, p), vloada_half4(...), ...
static Value *lowerVector(IRBuilderBase &Builder, CallBase &Call,
                          StringRef Suffix, bool IsStore) {
  if (Call.arg_size() != (IsStore ? 3 : 2) ||
      !Call.getArgOperand(Call.arg_size() - 1)->getType()->isPointerTy())
    return nullptr;
  Value *Data = IsStore ? Call.getArgOperand(0) : &Call;
  Type *InMemory = Data->getType();
  if (Suffix.contains("_half"))
    InMemory = InMemory->getWithNewType(Builder.getHalfTy());
  const DataLayout &DL = Call.getDataLayout();
  const bool IsAligned = Suffix.starts_with("a");
  const uint64_t Stride =
      IsAligned ? DL.getTypeAllocSize(InMemory) : DL.getTypeStoreSize(InMemory);
  const Align Alignment =
      DL.getABITypeAlign(IsAligned ? InMemory : InMemory->getScalarType());
  Value *Address =
      Builder.CreateGEP(ArrayType::get(Builder.getInt8Ty(), Stride),
                        Call.getArgOperand(Call.arg_size() - 1),
                        Call.getArgOperand(Call.arg_size() - 2));

  const auto Convert = [&](Value *V, Type *To) {
    return V->getType() == To ? V : Builder.CreateFPCast(V, To);
  };
  Instruction *Access =
      IsStore ? cast<Instruction>(Builder.CreateAlignedStore(
                    Convert(Data, InMemory), Address, Alignment))
              : Builder.CreateAlignedLoad(InMemory, Address, Alignment);
  // What ivdep promises is in the metadata.
  Access->copyMetadata(Call);
  return IsStore ? Access : Convert(Access, Call.getType());
}

static Value *lowerAtomic(IRBuilderBase &Builder, CallBase &Call,
                          StringRef Operation) {
  if (Call.arg_empty() || !Call.getArgOperand(0)->getType()->isPointerTy())
    return nullptr;
  Value *Address = Call.getArgOperand(0);
  if (Call.arg_size() > 1 && Call.getType()->isVoidTy() &&
      (Operation.starts_with("store") || Operation == "init"))
    return Builder.CreateStore(Call.getArgOperand(1), Address, true);
  // These say whether they succeeded, and their type is another.
  if (Operation.starts_with("compare_exchange") && Call.arg_size() > 2)
    return Builder.CreateIsNull(Builder.CreateAtomicRMW(
        AtomicRMWInst::Xchg, Address,
        Builder.getIntN(Call.getDataLayout().getTypeSizeInBits(
                            Call.getArgOperand(2)->getType()),
                        0),
        {}, AtomicOrdering::Monotonic));
  if (Call.getType()->getScalarSizeInBits() < 8)
    return nullptr;
  if (Operation.starts_with("load"))
    return Builder.CreateLoad(Call.getType(), Address, true);
  return Builder.CreateAtomicRMW(AtomicRMWInst::Xchg, Address,
                                 Constant::getNullValue(Call.getType()), {},
                                 AtomicOrdering::Monotonic);
}

static Value *lower(CallBase &Call) {
  // A function of the user's that is not overloadable is no built-in.
  if (!Call.getCalledOperand()->getName().starts_with("_Z"))
    return nullptr;
  StringRef Name = getBuiltinName(Call);
  IRBuilder<> Builder(&Call);
  if (Name == "get_local_linear_id")
    return lowerLinearIndex(Builder, Call, "_Z12get_local_idj",
                            "_Z14get_local_sizej");
  if (Name == "get_global_linear_id")
    return lowerLinearIndex(Builder, Call, "_Z13get_global_idj",
                            "_Z15get_global_sizej");
  if (Name.consume_front("vload"))
    return lowerVector(Builder, Call, Name, /*IsStore=*/false);
  if (Name.consume_front("vstore"))
    return lowerVector(Builder, Call, Name, /*IsStore=*/true);
  if (Name.consume_front("atomic_") || Name.consume_front("atom_"))
    return lowerAtomic(Builder, Call, Name);
  return lowerArithmetic(Builder, Call, Name);
}

void report::lowerOpenCLBuiltin(CallBase &Call) {
  Value *Plain = lower(Call);
  if (!Plain || Plain->getType() != Call.getType())
    return;
  Call.replaceAllUsesWith(Plain);
  Call.eraseFromParent();
}
