//===- NamedArray.cpp - The accesses that array(A) means ------------------===//
//
// Each mention of a name evaluates it afresh, so two mentions are the same
// chain of loads and constant offsets rather than the same value. A member
// array shares its base with its neighbours, and is told apart by its extent.
// In a lambda the chain starts at a field of the closure, which stands for what
// the loop stored there.
//
//===----------------------------------------------------------------------===//

#include "ConvergentUnroll/Analysis/Memory/NamedArray.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/GetElementPtrTypeIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace convergent_unroll;

namespace {
/// Base + Offset + multiples of strides, the largest of which is MaxStride.
struct Address {
  const Value *Base;
  int64_t Offset = 0;
  uint64_t MaxStride = 0;
};
} // namespace

/// The closure and the field that \p Pointer is the address of. Clang gives
/// each lambda a type of its own.
static std::optional<NamedArray::Field> getClosureField(const Value *Pointer) {
  const auto *GEP = dyn_cast<GetElementPtrInst>(Pointer);
  const auto *Closure =
      GEP ? dyn_cast<StructType>(GEP->getSourceElementType()) : nullptr;
  if (!Closure || !Closure->hasName() ||
      !Closure->getName().starts_with("class.anon") ||
      GEP->getNumIndices() != 2)
    return std::nullopt;
  return NamedArray::Field(Closure, GEP->getOperand(2));
}

static const Value *stripCaptures(const Value *Pointer,
                                  const NamedArray::CaptureMap &Captures) {
  Pointer = Pointer->stripPointerCasts();
  if (const auto *Load = dyn_cast<LoadInst>(Pointer))
    if (auto Field = getClosureField(Load->getPointerOperand()))
      if (const Value *Captured = Captures.lookup(*Field))
        return Captured->stripPointerCasts();
  return Pointer;
}

static Address decompose(const Value *Pointer, const DataLayout &DL,
                         const NamedArray::CaptureMap &Captures) {
  Address Result{stripCaptures(Pointer, Captures)};
  while (const auto *GEP = dyn_cast<GEPOperator>(Result.Base)) {
    for (auto Step = gep_type_begin(GEP); Step != gep_type_end(GEP); ++Step) {
      const auto *Index = dyn_cast<ConstantInt>(Step.getOperand());
      if (StructType *Struct = Step.getStructTypeOrNull()) {
        Result.Offset +=
            DL.getStructLayout(Struct)->getElementOffset(Index->getZExtValue());
        continue;
      }
      uint64_t Stride = Step.getSequentialElementStride(DL).getKnownMinValue();
      if (Index)
        Result.Offset += Index->getSExtValue() * Stride;
      else
        Result.MaxStride = std::max(Result.MaxStride, Stride);
    }
    Result.Base = stripCaptures(GEP->getPointerOperand(), Captures);
  }
  return Result;
}

static bool isSameBase(const Value *A, const Value *B, const DataLayout &DL,
                       const NamedArray::CaptureMap &Captures) {
  const auto *LoadA = dyn_cast<LoadInst>(A);
  const auto *LoadB = dyn_cast<LoadInst>(B);
  if (!LoadA || !LoadB)
    return A == B;
  Address FromA = decompose(LoadA->getPointerOperand(), DL, Captures);
  Address FromB = decompose(LoadB->getPointerOperand(), DL, Captures);
  return FromA.Offset == FromB.Offset && !FromA.MaxStride && !FromB.MaxStride &&
         isSameBase(FromA.Base, FromB.Base, DL, Captures);
}

/// The size of the array whose first element is \p First, or nothing if all
/// that derives from its base belongs to it, as with a pointer.
static std::optional<uint64_t>
findExtent(const Value &First, const Address &Start, const DataLayout &DL) {
  Type *T = nullptr;
  if (const auto *GEP = dyn_cast<GetElementPtrInst>(&First)) {
    if (GEP->getNumIndices() == 1)
      return std::nullopt;
    T = GEP->getSourceElementType();
  } else if (const auto *Global = dyn_cast<GlobalVariable>(Start.Base)) {
    T = Global->getValueType();
    if (T->isArrayTy())
      return std::nullopt;
    // The steps to a member of a global are folded into one constant.
    APInt Offset(64, Start.Offset);
    while (T->isStructTy() && DL.getGEPIndexForOffset(T, Offset))
      ;
  }
  return T && T->isArrayTy() ? DL.getTypeAllocSize(T).getFixedValue() : 0;
}

/// Whether \p Value is declared inside a function, as a lambda or a static
/// array may be. The Itanium ABI mangles such names alike.
static bool isLocalEntity(const Value &Value) {
  return isa<GlobalValue>(Value) && Value.getName().starts_with("_ZZ");
}

NamedArray::NamedArray(const Value &First, const Loop &L)
    : First(First), DL(L.getHeader()->getDataLayout()) {
  for (const BasicBlock *Block : L.blocks())
    for (const Instruction &I : *Block)
      if (const auto *Store = dyn_cast<StoreInst>(&I))
        if (auto Field = getClosureField(Store->getPointerOperand()))
          // An offset makes it a new pointer, as in [next = p + 1].
          if (!isa<GEPOperator>(Store->getValueOperand()->stripPointerCasts()))
            Captures[*Field] = Store->getValueOperand();
}

bool NamedArray::mayBeNamedIn(const Function &F) const {
  // Any lambda can name a global, and the promise is not about all of those.
  const Value *Base = decompose(&First, DL, Captures).Base;
  while (const auto *Load = dyn_cast<LoadInst>(Base))
    Base = decompose(Load->getPointerOperand(), DL, Captures).Base;
  return isLocalEntity(F) && (!isa<GlobalValue>(Base) || isLocalEntity(*Base));
}

bool NamedArray::contains(const Value *Pointer) const {
  Address Start = decompose(&First, DL, Captures);
  Address Access = decompose(Pointer, DL, Captures);
  if (!isSameBase(Access.Base, Start.Base, DL, Captures))
    return false;
  std::optional<uint64_t> Extent = findExtent(First, Start, DL);
  return !Extent ||
         (static_cast<uint64_t>(Access.Offset - Start.Offset) < *Extent &&
          Access.MaxStride < *Extent);
}

static bool holdsArray(const Type *T) {
  return T->isArrayTy() ||
         (T->isStructTy() && any_of(T->subtypes(), holdsArray));
}

bool convergent_unroll::isScalarVariable(const Value *Pointer) {
  const auto *Slot = dyn_cast<AllocaInst>(getUnderlyingObject(Pointer));
  return Slot && !holdsArray(Slot->getAllocatedType());
}

bool NamedArray::isAccessedBy(const Instruction &I) const {
  if (const Value *Pointer = getLoadStorePointerOperand(&I))
    return contains(Pointer);
  const auto *Copy = dyn_cast<MemTransferInst>(&I);
  if (!Copy)
    return false;
  // A structure's copy has one tag for both ends, so the other end must be the
  // array too, or a single variable, which no promise covers.
  bool Reads = contains(Copy->getRawSource());
  bool Writes = contains(Copy->getRawDest());
  return (Reads && (Writes || isScalarVariable(Copy->getRawDest()))) ||
         (Writes && isScalarVariable(Copy->getRawSource()));
}
