//===- AccessSites.cpp - What an instruction reads and writes -------------===//

#include "AccessSites.h"
#include "ConvergentUnroll/Analysis/Memory/MemoryObjects.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace convergent_unroll;

static constexpr unsigned MaxShortCopyBytes = 128;

bool convergent_unroll::isShortCopy(const MemIntrinsic &Copy) {
  auto *Length = dyn_cast<ConstantInt>(Copy.getLength());
  return Length && Length->getValue().ule(MaxShortCopyBytes);
}

MemoryLocation AccessSite::getLocation() const {
  return MemoryLocation(Pointer, LocationSize::precise(Size),
                        Inst->getAAMetadata());
}

/// Whether \p Call only loads its result through its first argument.
static bool isLoadIntrinsic(const IntrinsicInst &Call) {
  return Call.getCalledFunction()->isTargetIntrinsic() &&
         !Call.isConvergent() && Call.onlyAccessesArgMemory() &&
         Call.onlyReadsMemory() && !Call.doesNotAccessMemory() &&
         Call.getArgOperand(0)->getType()->isPointerTy() &&
         Call.getType()->isSingleValueType();
}

SmallVector<AccessSite, 2> convergent_unroll::getAccessSites(Instruction &I,
                                                             const Target &T) {
  SmallVector<AccessSite, 2> Sites;
  auto Add = [&](Value *Pointer, AccessKind Kind, unsigned Size, Align A) {
    if (Size != 0)
      Sites.push_back({&I, Pointer, Kind, getMemorySpace(Pointer, T), Size, A});
  };
  auto SizeOf = [&](const Value *V) {
    return I.getDataLayout().getTypeStoreSize(V->getType()).getKnownMinValue();
  };

  if (auto *Load = dyn_cast<LoadInst>(&I)) {
    Add(Load->getPointerOperand(), AccessKind::Load, SizeOf(Load),
        Load->getAlign());
  } else if (auto *Store = dyn_cast<StoreInst>(&I)) {
    Add(Store->getPointerOperand(), AccessKind::Store,
        SizeOf(Store->getValueOperand()), Store->getAlign());
  } else if (auto *Update = dyn_cast<AtomicRMWInst>(&I)) {
    Add(Update->getPointerOperand(), AccessKind::Atomic, SizeOf(Update),
        Update->getAlign());
  } else if (auto *Swap = dyn_cast<AtomicCmpXchgInst>(&I)) {
    Add(Swap->getPointerOperand(), AccessKind::Atomic,
        SizeOf(Swap->getNewValOperand()), Swap->getAlign());
  } else if (auto *Fill = dyn_cast<MemIntrinsic>(&I);
             Fill && isShortCopy(*Fill)) {
    auto *Length = cast<ConstantInt>(Fill->getLength());
    if (auto *Copy = dyn_cast<MemTransferInst>(Fill))
      Add(Copy->getRawSource(), AccessKind::Load, Length->getZExtValue(),
          Copy->getSourceAlign().valueOrOne());
    Add(Fill->getRawDest(), AccessKind::Store, Length->getZExtValue(),
        Fill->getDestAlign().valueOrOne());
  } else if (auto *Call = dyn_cast<IntrinsicInst>(&I)) {
    // The load-store vectorizer masks the gaps between accesses that it joins.
    bool Stores = Call->getIntrinsicID() == Intrinsic::masked_store;
    const Value *Data = Stores ? Call->getArgOperand(0) : Call;
    if (Stores || Call->getIntrinsicID() == Intrinsic::masked_load ||
        isLoadIntrinsic(*Call))
      Add(Call->getArgOperand(Stores ? 1 : 0),
          Stores ? AccessKind::Store : AccessKind::Load, SizeOf(Data),
          I.getDataLayout().getABITypeAlign(Data->getType()));
  }
  return Sites;
}

const Value *convergent_unroll::findAccessedObject(const Value &Pointer) {
  SmallVector<const Value *, 2> Objects;
  getUnderlyingObjects(&Pointer, Objects, /*LI=*/nullptr, /*MaxLookup=*/0);
  if (Objects.size() == 1 &&
      isa<Argument, GlobalVariable, AllocaInst>(Objects.front()))
    return Objects.front();
  return nullptr;
}

std::string convergent_unroll::getObjectName(const Value *Object) {
  if (!Object)
    return "";
  // A variable is `kernel(int)::tile` in CUDA and `kernel.tile` in OpenCL; an
  // argument or a stack slot can have a suffix, as in `in.coerce`.
  std::string Full = demangle(Object->getName());
  StringRef Name = Full;
  return (isa<GlobalVariable>(Object) ? Name.substr(Name.find_last_of(":.") + 1)
                                      : Name.split('.').first)
      .str();
}

std::string convergent_unroll::nameObject(const Value *Object) {
  if (const auto *Arg = dyn_cast_if_present<Argument>(Object);
      Arg && !Arg->hasName())
    return "argument " + std::to_string(Arg->getArgNo() + 1);
  if (!Object || !Object->hasName())
    return "memory";
  return "'" + getObjectName(Object) + "'";
}
