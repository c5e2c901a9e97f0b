//===- Parameters.cpp - What facts can be about ---------------------------===//

#include "Parameters.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::tune;

/// Each field may cost the search a compile.
static constexpr size_t MostParameters = 32;
/// A longer array is a table, and not the sizes or strides of a tensor.
static constexpr uint64_t LongestArray = 8;

/// Clang names the address of a field after it. \p Base lies at \p Start.
static std::string findFieldName(const Value &Base, uint64_t Start,
                                 uint64_t Offset) {
  for (const User *U : Base.users()) {
    const auto *Field = dyn_cast<GetElementPtrInst>(U);
    APInt Step(64, 0);
    if (!Field || !Field->hasName() ||
        !Field->getSourceElementType()->isStructTy() ||
        !Field->accumulateConstantOffset(Field->getDataLayout(), Step))
      continue;
    std::string Name = "." + Field->getName().str();
    const uint64_t At = Start + Step.getZExtValue();
    if (!Field->getResultElementType()->isAggregateType() && At == Offset)
      return Name;
    if (const std::string Inner = findFieldName(*Field, At, Offset);
        !Inner.empty())
      return Name + Inner;
  }
  return "";
}

/// Adds the scalars of \p Ty, which lies in \p Arg at \p Offset.
static void addScalars(const Argument &Arg, Type *Ty,
                       std::optional<unsigned> Offset,
                       std::vector<Parameter> &Into) {
  const DataLayout &Layout = Arg.getParent()->getDataLayout();
  if (auto *Record = dyn_cast<StructType>(Ty); Record && Offset) {
    for (const auto [Index, Field] : enumerate(Record->elements()))
      addScalars(Arg, Field,
                 *Offset +
                     Layout.getStructLayout(Record)->getElementOffset(Index),
                 Into);
    return;
  }
  if (auto *Array = dyn_cast<ArrayType>(Ty); Array && Offset) {
    // Padding is an array of bytes.
    Type *Item = Array->getElementType();
    if (Array->getNumElements() <= LongestArray && !Item->isIntegerTy(8))
      for (uint64_t I = 0; I < Array->getNumElements(); ++I)
        addScalars(Arg, Item, *Offset + I * Layout.getTypeAllocSize(Item),
                   Into);
    return;
  }
  if (!Ty->isIntOrPtrTy() || Layout.getTypeSizeInBits(Ty) > 64)
    return;
  std::string Name =
      Arg.hasName() ? Arg.getName().str() : "arg" + utostr(Arg.getArgNo());
  if (Offset) {
    const std::string Field = findFieldName(Arg, 0, *Offset);
    Name += Field.empty() ? "@" + utostr(*Offset) : Field;
  }
  Into.push_back({Arg.getArgNo(), Offset, unsigned(Layout.getTypeStoreSize(Ty)),
                  Ty->isPointerTy(), Name});
}

std::vector<Parameter> tune::getParameters(const Function &Kernel) {
  std::vector<Parameter> Result;
  for (const Argument &Arg : Kernel.args())
    if (!Arg.hasByValAttr())
      addScalars(Arg, Arg.getType(), std::nullopt, Result);
  for (const Argument &Arg : Kernel.args())
    if (Arg.hasByValAttr())
      addScalars(Arg, Arg.getParamByValType(), 0, Result);
  Result.resize(std::min(Result.size(), MostParameters));
  return Result;
}
