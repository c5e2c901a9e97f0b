//===- ThreadMemory.cpp - A thread's addresses, loads and stores ----------===//

#include "Thread.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace convergent_unroll::check {

void Thread::computeAddress() {
  const auto &Element = cast<GetElementPtrInst>(*Current->Source);
  const GEPNoWrapFlags Flags = Element.getNoWrapFlags();
  Scalar &Result = getResult();
  Result = getOperand(0);
  const unsigned Width = Result.Bits.getBitWidth();
  for (const auto [Number, Scale] : enumerate(Current->Scales)) {
    const Scalar &Subscript = getOperand(Number + 1);
    const APInt Size(Width, Scale.first);
    const APInt Count =
        Scale.second ? APInt(Width, 1) : Subscript.Bits.sextOrTrunc(Width);
    bool SignedProductWraps = false;
    bool ProductWraps = false;
    bool SumWraps = false;
    const APInt Offset = Count.smul_ov(Size, SignedProductWraps);
    const APInt Next =
        Result.Bits.uadd_ov(Count.umul_ov(Size, ProductWraps), SumWraps);
    // Adding a negative offset carries unless the address passes zero.
    Result.Poison |=
        Subscript.Poison ||
        (Flags.hasNoUnsignedWrap() && (ProductWraps || SumWraps)) ||
        (Flags.hasNoUnsignedSignedWrap() &&
         (SignedProductWraps || SumWraps != Offset.isNegative())) ||
        (Flags.isInBounds() && !Offset.isZero() &&
         !Host.Code.Mem.inBounds(Result.get(), Next.getZExtValue()));
    Result.Bits = Next;
  }
}

Expected<Place> Thread::access(const Request &What) {
  Expected<Place> At = Host.Code.Mem.access(Time, What);
  if (!At || !isAtomic(What.Order))
    return At;
  if (What.IsWrite) {
    sendFlag(What.Pointer.get(), What.Order);
    ++Host.InBlock.Sent;
  } else {
    receiveFlag(What.Pointer.get(), What.Order);
  }
  return At;
}

Error Thread::transfer(bool IsWrite) {
  if (Current->Fields.empty())
    return Error::success();
  const Field &Last = Current->Fields.back();
  const unsigned Size = Last.Offset + divideCeil(Last.Width, 8);
  Expected<Place> At = access({getOperand(IsWrite ? 1 : 0), Size,
                               getLoadStoreAlignment(Current->Source), IsWrite,
                               Current->Operation.Order});
  if (!At)
    return At.takeError();
  for (const auto [N, Part] : enumerate(Current->Fields)) {
    if (IsWrite)
      At->Data->write(At->Offset + Part.Offset, getOperand(0, N));
    else
      At->Data->read(At->Offset + Part.Offset, getResult(N));
  }
  return Error::success();
}

Error Thread::transferByBuiltin(bool IsWrite) {
  const AccessShape &Shape = Current->Operation.Access;
  const SmallVector<Scalar> Operands = gatherOperands();
  const ArrayRef<Scalar> Stored = ArrayRef(Operands).drop_front(2);
  Scalar Pointer = Operands[0];
  Pointer.Bits +=
      Operands[1].Bits.sextOrTrunc(Pointer.Bits.getBitWidth()) * Shape.Scale;
  Pointer.Poison |= Operands[1].Poison;

  const unsigned Count = IsWrite ? Stored.size() : Current->Result.Count;
  const unsigned Size = Shape.ElementBits / 8;
  Expected<Place> At = access({Pointer, Count * Size, Shape.Alignment, IsWrite,
                               Current->Operation.Order});
  if (!At)
    return At.takeError();
  for (const unsigned N : seq(Count)) {
    const std::size_t Offset = At->Offset + std::size_t{N} * Size;
    if (IsWrite) {
      At->Data->write(Offset, {Stored[N].Bits.zextOrTrunc(Shape.ElementBits),
                               Stored[N].Poison});
      continue;
    }
    Scalar Element{APInt(Shape.ElementBits, 0)};
    At->Data->read(Offset, Element);
    const unsigned Width = getResult(N).Bits.getBitWidth();
    getResult(N) = {Shape.IsSigned ? Element.Bits.sextOrTrunc(Width)
                                   : Element.Bits.zextOrTrunc(Width),
                    Element.Poison};
  }
  return Error::success();
}

static std::optional<APInt> combine(AtomicRMWInst::BinOp Operation,
                                    const APInt &Old, const APInt &Operand) {
  switch (Operation) {
  case AtomicRMWInst::Xchg:
    return Operand;
  case AtomicRMWInst::Add:
    return Old + Operand;
  case AtomicRMWInst::Sub:
    return Old - Operand;
  case AtomicRMWInst::And:
    return Old & Operand;
  case AtomicRMWInst::Or:
    return Old | Operand;
  case AtomicRMWInst::Xor:
    return Old ^ Operand;
  default:
    return std::nullopt;
  }
}

Error Thread::update() {
  const auto &Atomic = cast<AtomicRMWInst>(*Current->Source);
  const Scalar &Operand = getOperand(1);
  Expected<Place> At = Host.Code.Mem.access(
      Time, {getOperand(0), Operand.Bits.getBitWidth() / 8, Atomic.getAlign(),
             /*IsWrite=*/true, Ordering::Atomic});
  if (!At)
    return At.takeError();
  Scalar &Old = getResult();
  At->Data->read(At->Offset, Old);
  const std::optional<APInt> New =
      combine(Atomic.getOperation(), Old.Bits, Operand.Bits);
  if (!New)
    return cannotRun("unsupported atomic operation");
  At->Data->write(At->Offset, {*New, Old.Poison || Operand.Poison});
  // An update that changes nothing, such as a failed attempt at a lock, polls.
  if (*New != Old.Bits)
    ++Host.InBlock.Sent;
  const std::uint64_t Address = getOperand(0).get();
  receiveFlag(Address,
              getAtomicOrdering(isAcquireOrStronger(Atomic.getOrdering())));
  sendFlag(Address,
           getAtomicOrdering(isReleaseOrStronger(Atomic.getOrdering())));
  return Error::success();
}

Error Thread::fill(bool FromMemory) {
  if (getOperand(2).Poison || getOperand(2).get() > Memory::MaxObjectSize)
    return undefined("access out of bounds");
  const unsigned Size = getOperand(2).get();
  if (Size == 0)
    return Error::success();

  std::vector<Scalar> Bytes(Size,
                            FromMemory ? Scalar{APInt(8, 0)} : getOperand(1));
  Memory &Mem = Host.Code.Mem;
  if (FromMemory) {
    Expected<Place> From =
        Mem.access(Time, {getOperand(1), Size, Align(), /*IsWrite=*/false});
    if (!From)
      return From.takeError();
    for (auto [N, Byte] : enumerate(Bytes))
      From->Data->read(From->Offset + N, Byte);
  }
  Expected<Place> To =
      Mem.access(Time, {getOperand(0), Size, Align(), /*IsWrite=*/true});
  if (!To)
    return To.takeError();
  for (const auto [N, Byte] : enumerate(Bytes))
    To->Data->write(To->Offset + N, Byte);
  return Error::success();
}

} // namespace convergent_unroll::check
