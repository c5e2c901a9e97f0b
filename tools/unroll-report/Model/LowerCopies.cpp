//===- LowerCopies.cpp - The accesses of copies and fills -----------------===//

#include "AccessSites.h"
#include "Lowering.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/LowerMemIntrinsics.h"

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::report;

/// SROA leaves an array with many more accesses than this in memory.
static constexpr unsigned MaxElements = 256;

/// The elements of the private or local array that \p Pointer leads into.
static Type *findElementType(const Value &Pointer) {
  const Value *Object = findAccessedObject(Pointer);
  Type *Element = nullptr;
  if (const auto *Private = dyn_cast_or_null<AllocaInst>(Object))
    Element = Private->getAllocatedType();
  else if (const auto *Local = dyn_cast_or_null<GlobalVariable>(Object))
    Element = Local->getValueType();
  while (Element && Element->isArrayTy())
    Element = Element->getArrayElementType();
  return Element;
}

bool report::lowerArrayCopy(CallBase &Call) {
  auto *Fill = dyn_cast<MemIntrinsic>(&Call);
  if (!Fill || !isa<ConstantInt>(Fill->getLength()))
    return false;
  auto *Copy = dyn_cast<MemTransferInst>(Fill);
  Type *Element = findElementType(*Fill->getDest());
  if (!Element && Copy)
    Element = findElementType(*Copy->getSource());
  // SROA knows what a fill leaves in a private array.
  if (!Element ||
      (!Copy && isa<AllocaInst>(findAccessedObject(*Fill->getDest()))))
    return false;
  const uint64_t Size = Call.getDataLayout().getTypeAllocSize(Element);
  const uint64_t Length = cast<ConstantInt>(Fill->getLength())->getZExtValue();
  if (!Size || Length % Size != 0 || Length / Size > MaxElements)
    return false;

  IRBuilder<> Builder(&Call);
  SmallVector<Value *> Values(Length / Size, Constant::getNullValue(Element));
  if (Copy)
    for (auto [Index, V] : enumerate(Values))
      V = Builder.CreateLoad(
          Element,
          Builder.CreateConstGEP1_64(Element, Copy->getRawSource(), Index));
  for (const auto [Index, V] : enumerate(Values))
    Builder.CreateStore(
        V, Builder.CreateConstGEP1_64(Element, Fill->getRawDest(), Index));
  Call.eraseFromParent();
  return true;
}

void report::lowerLongCopy(CallBase &Call, const TargetTransformInfo &TTI) {
  auto *Fill = dyn_cast<MemIntrinsic>(&Call);
  if (!Fill || isShortCopy(*Fill))
    return;
  BasicBlock *First = Call.getParent();
  if (auto *Set = dyn_cast<MemSetInst>(Fill))
    expandMemSetAsLoop(Set);
  else if (auto *Copy = dyn_cast<MemCpyInst>(Fill))
    expandMemCpyAsLoop(Copy, TTI);
  else if (!expandMemMoveAsLoop(cast<MemMoveInst>(Fill), TTI))
    return;
  for (BasicBlock &Block : make_range(
           First->getIterator(), std::next(Call.getParent()->getIterator())))
    for (Instruction &I : Block)
      if (!I.getDebugLoc() && &Block != First)
        I.setDebugLoc(Call.getDebugLoc());
  Call.eraseFromParent();
}
