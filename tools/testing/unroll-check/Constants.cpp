//===- Constants.cpp - Between LLVM's constants and scalars ---------------===//

#include "Constants.h"
#include "llvm/IR/GlobalVariable.h"
#include "llvm/IR/Operator.h"

using namespace llvm;

namespace convergent_unroll::check {

constexpr unsigned DynamicSharedSize = 48 << 10;

static bool isComposite(const Type *T) {
  return T->isAggregateType() || T->isVectorTy();
}

static unsigned countElements(const Type *T) {
  if (const auto *Vector = dyn_cast<FixedVectorType>(T))
    return Vector->getNumElements();
  return T->isArrayTy() ? T->getArrayNumElements() : T->getNumContainedTypes();
}

static Type *getElement(const Type *T, unsigned Index) {
  return T->getContainedType(T->isStructTy() ? Index : 0);
}

SmallVector<Field, 1> getFields(Type *T, const DataLayout &Layout) {
  if (!T->isSized())
    return {};
  if (!isComposite(T))
    return {{0, static_cast<unsigned>(Layout.getTypeSizeInBits(T))}};
  SmallVector<Field, 1> Fields;
  for (const unsigned Index : seq(countElements(T))) {
    Type *Element = getElement(T, Index);
    auto *Struct = dyn_cast<StructType>(T);
    const unsigned Offset =
        Struct ? Layout.getStructLayout(Struct)->getElementOffset(Index)
               : Layout.getTypeAllocSize(Element) * Index;
    for (const Field &Inner : getFields(Element, Layout))
      Fields.push_back({Offset + Inner.Offset, Inner.Width});
  }
  return Fields;
}

Constant *takeConstant(Type *T, ArrayRef<Scalar> &Scalars) {
  if (isComposite(T)) {
    SmallVector<Constant *> Elements;
    for (const unsigned Index : seq(countElements(T)))
      Elements.push_back(takeConstant(getElement(T, Index), Scalars));
    if (auto *Struct = dyn_cast<StructType>(T))
      return ConstantStruct::get(Struct, Elements);
    if (auto *Array = dyn_cast<ArrayType>(T))
      return ConstantArray::get(Array, Elements);
    return ConstantVector::get(Elements);
  }
  const Scalar &Value = Scalars.front();
  Scalars = Scalars.drop_front();
  if (Value.Poison)
    return PoisonValue::get(T);
  if (T->isFloatingPointTy())
    return ConstantFP::get(T, APFloat(T->getFltSemantics(), Value.Bits));
  return Constant::getIntegerValue(T, Value.Bits);
}

Error ConstantReader::append(const Constant &C, std::vector<Scalar> &Scalars) {
  if (!isComposite(C.getType())) {
    Expected<APInt> Bits = evaluate(C);
    if (!Bits)
      return Bits.takeError();
    Scalars.push_back({*Bits, isa<PoisonValue>(C)});
    return Error::success();
  }
  for (const unsigned Index : seq(countElements(C.getType()))) {
    const Constant *Element = C.getAggregateElement(Index);
    if (!Element)
      return cannotRun("unsupported constant expression");
    if (Error E = append(*Element, Scalars))
      return E;
  }
  return Error::success();
}

Expected<APInt> ConstantReader::evaluate(const Constant &C) {
  const unsigned Width = Layout.getTypeSizeInBits(C.getType());
  if (const auto *Integer = dyn_cast<ConstantInt>(&C))
    return Integer->getValue();
  if (const auto *Float = dyn_cast<ConstantFP>(&C))
    return Float->getValueAPF().bitcastToAPInt();
  if (isa<UndefValue, ConstantPointerNull>(C))
    return APInt(Width, 0);
  if (const auto *Variable = dyn_cast<GlobalVariable>(&C)) {
    Expected<std::uint64_t> Address = getAddress(*Variable);
    if (!Address)
      return Address.takeError();
    return APInt(Width, *Address);
  }

  const auto *Expression = dyn_cast<ConstantExpr>(&C);
  if (Expression && is_contained({Instruction::Add, Instruction::Sub},
                                 Expression->getOpcode())) {
    Expected<APInt> Left = evaluate(*Expression->getOperand(0));
    if (!Left)
      return Left;
    Expected<APInt> Right = evaluate(*Expression->getOperand(1));
    if (!Right)
      return Right;
    return Expression->getOpcode() == Instruction::Add ? *Left + *Right
                                                       : *Left - *Right;
  }
  const auto *Element = dyn_cast<GEPOperator>(&C);
  APInt Offset(Element ? Layout.getIndexTypeSizeInBits(C.getType()) : Width, 0);
  if (Element ? !Element->accumulateConstantOffset(Layout, Offset)
              : !Expression || !Expression->isCast())
    return cannotRun("unsupported constant expression or function pointer");
  Expected<APInt> Base = evaluate(*Expression->getOperand(0));
  if (!Base)
    return Base.takeError();
  return Base->zextOrTrunc(Width) + Offset.sext(Width);
}

Expected<std::uint64_t> ConstantReader::allocate(const GlobalVariable &G) {
  const std::string Name = ("@" + G.getName()).str();
  const std::uint64_t Size = Layout.getTypeAllocSize(G.getValueType());
  if (G.getName().starts_with("__spirv_BuiltIn")) {
    const std::optional<Action> Holds = findBuiltinVariable(G.getName());
    if (!Holds)
      return cannotRun("unsupported built-in variable " + Name);
    Expected<std::uint64_t> Address = Mem.allocate(Name, Space::Private, Size);
    if (Address)
      Coordinates.push_back(
          {*Address, *Holds, getFields(G.getValueType(), Layout)});
    return Address;
  }
  if (G.getAddressSpace() != SharedAddressSpace)
    return Mem.allocate(Name, G.isConstant() ? Space::Constant : Space::Global,
                        Size);
  if (Size && !G.isDeclaration())
    return Mem.allocate(Name, Space::Shared, Size);
  // Every `extern __shared__` name stands for the start of the same memory.
  if (!DynamicShared)
    if (Error E = Mem.allocate("dynamic shared memory", Space::Shared,
                               DynamicSharedSize)
                      .moveInto(DynamicShared))
      return E;
  return DynamicShared;
}

Expected<std::uint64_t> ConstantReader::getAddress(const GlobalVariable &G) {
  if (const std::uint64_t Known = Addresses.lookup(&G))
    return Known;
  Expected<std::uint64_t> Address = allocate(G);
  if (!Address)
    return Address;
  Addresses[&G] = *Address;
  if (G.getAddressSpace() == SharedAddressSpace || !G.hasInitializer())
    return Address;

  std::vector<Scalar> Scalars;
  if (Error E = append(*G.getInitializer(), Scalars))
    return E;
  for (auto [Where, Value] : zip(getFields(G.getValueType(), Layout), Scalars))
    Mem.find(*Address)->Data.write(Where.Offset, Value);
  return Address;
}

} // namespace convergent_unroll::check
