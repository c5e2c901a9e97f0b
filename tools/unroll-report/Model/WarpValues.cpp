//===- WarpValues.cpp - The values in the lanes of one warp ---------------===//

#include "WarpValues.h"
#include "AccessSites.h"
#include "ConvergentUnroll/Target/LoadedCoordinate.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/GetElementPtrTypeIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace convergent_unroll;

static const unsigned ArrayBaseZeros = Log2_32(MemoryModel::Period);

void WarpValue::settle(LaneMask Active) {
  LaneValue First = (*this)[countr_zero(Active)];
  bool Agree = true;
  From.Varies = false;
  for (unsigned Lane = 0, End = Lanes.size(); Lane != End; ++Lane) {
    if (!hasLane(Active, Lane))
      Lanes[Lane] = First;
    Agree &= Lanes[Lane] == First;
    From.Varies |= Lanes[Lane].Fingerprint != First.Fingerprint;
  }
  if (Agree)
    Lanes.assign(1, First);
  From.IsStride &= From.Varies;
  if (!From.Varies && First.isKnown())
    From = {};
}

/// The width of an integer or pointer that is followed; zero for other types.
static unsigned getBits(const Value &V) {
  Type *Ty = V.getType();
  if (Ty->isPointerTy())
    return 64;
  return Ty->isIntegerTy() && Ty->getIntegerBitWidth() <= 64
             ? Ty->getIntegerBitWidth()
             : 0;
}

LaneMask WarpValues::getLanes() const {
  unsigned Threads = Where.Block[0] * Where.Block[1] * Where.Block[2];
  return maskTrailingOnes<LaneMask>(
      std::min(Where.WarpSize, Threads - Where.FirstThread));
}

const WarpValue &WarpValues::get(const Value *V) {
  if (auto Found = Values.find(V); Found != Values.end())
    return *Found->second;
  set(V, evaluateLeaf(*V));
  return *Values[V];
}

void WarpValues::set(const Value *V, WarpValue Value) {
  std::unique_ptr<WarpValue> &Slot = Values[V];
  if (!Slot)
    Slot = std::make_unique<WarpValue>();
  *Slot = std::move(Value);
}

WarpValue WarpValues::makeUnknown(Origin From, bool EachLane) {
  WarpValue Result = {{}, From, {}};
  Result.From.Varies = EachLane;
  for (unsigned Lane = 0; Lane != (EachLane ? Where.WarpSize : 1); ++Lane)
    Result.Lanes.push_back(LaneValue::unknown(hash_value(++UnknownsMade)));
  return Result;
}

template <typename Fn>
WarpValue WarpValues::forLanes(Operands Ops, Fn Compute) const {
  WarpValue Result;
  unsigned Lanes = 1;
  for (const WarpValue *Op : Ops) {
    Lanes = std::max<unsigned>(Lanes, Op->Lanes.size());
    Result.From = std::max(Result.From, Op->From);
    Result.Guard = std::max(Result.Guard, Op->Guard);
  }
  Result.Lanes.resize_for_overwrite(Lanes);
  for (unsigned Lane = 0; Lane != Lanes; ++Lane)
    Result.Lanes[Lane] = Compute(Lane);
  return Result;
}

WarpValue WarpValues::evaluateLeaf(const Value &V) {
  if (const auto *Number = dyn_cast<ConstantInt>(&V); Number && getBits(V) != 0)
    return {{{Number->getSExtValue()}}, {}, {}};
  if (isa<UndefValue, ConstantPointerNull>(V))
    return {{LaneValue()}, {}, {}};
  // The address of a variable as an integer, as inline assembly takes it.
  if (const auto *Cast = dyn_cast<ConstantExpr>(&V); Cast && Cast->isCast())
    return evaluateLeaf(*Cast->getOperand(0));
  if (isa<Instruction>(V))
    return makeUnknown({Origin::Opaque, &V}, /*EachLane=*/true);
  if (!V.getType()->isPointerTy())
    return makeUnknown({isa<Argument>(V) ? Origin::Argument : Origin::None, &V},
                       /*EachLane=*/false);
  const DataLayout &DL = F.getDataLayout();
  APInt Offset(DL.getIndexTypeSizeInBits(V.getType()), 0);
  const Value *Base = V.stripAndAccumulateConstantOffsets(
      DL, Offset, /*AllowNonInbounds=*/true);
  return {{LaneValue::unknown(hash_value(Base), ArrayBaseZeros) +
           LaneValue{Offset.getSExtValue()}},
          {Origin::ArrayBase, Base},
          {}};
}

WarpValue WarpValues::evaluateCoordinate(Coordinate Which,
                                         const Value &V) const {
  const BlockShape &Block = Where.Block;
  unsigned D = Which.Dimension;
  LaneValue Size = {Block[D]};
  LaneValue Blocks = LaneValue::unknown(hash_combine(Coordinate::GridSize, D));
  LaneValue Index =
      Where.BlockIndex
          ? LaneValue{*Where.BlockIndex}
          : LaneValue::unknown(hash_combine(Coordinate::BlockIndex, D));
  switch (Which.What) {
  case Coordinate::BlockIndex:
    return {{Index}, {Origin::Position, &V}, {}};
  case Coordinate::BlockSize:
    return {{Size}, {}, {}};
  case Coordinate::GridSize:
    return {{Blocks}, {Origin::Argument, &V}, {}};
  case Coordinate::GlobalSize:
    return {{Blocks * Size}, {Origin::Argument, &V}, {}};
  default:
    break;
  }
  WarpValue Result = {{}, {Origin::Position, &V}, {}};
  const BlockShape Step = {1, Block[0], Block[0] * Block[1]};
  for (unsigned Lane = 0; Lane != Where.WarpSize; ++Lane) {
    LaneValue Thread = {(Where.FirstThread + Lane) / Step[D] % Block[D]};
    if (Which.What == Coordinate::GlobalIndex)
      Thread = Thread + (Index * Size);
    Result.Lanes.push_back(Which.What == Coordinate::LaneIndex ? LaneValue{Lane}
                                                               : Thread);
  }
  return Result;
}

WarpValue WarpValues::evaluateAddress(const GEPOperator &GEP,
                                      Operands Ops) const {
  const DataLayout &DL = F.getDataLayout();
  uint64_t Fields = 0;
  SmallVector<std::pair<const WarpValue *, uint64_t>, 2> Indices;
  gep_type_iterator Type = gep_type_begin(GEP);
  for (const WarpValue *Index : Ops.drop_front()) {
    if (StructType *Struct = Type.getStructTypeOrNull())
      Fields += DL.getStructLayout(Struct)->getElementOffset((*Index)[0].Known);
    else
      Indices.emplace_back(Index, Type.getSequentialElementStride(DL));
    ++Type;
  }
  // Most of a walk's time goes here, and most indices are known.
  WarpValue Result =
      forLanes(Ops, [&](unsigned Lane) { return (*Ops[0])[Lane]; });
  for (auto [Lane, Address] : enumerate(Result.Lanes)) {
    uint64_t Known = Fields;
    for (auto [Index, Stride] : Indices)
      if (LaneValue Steps = (*Index)[Lane]; Steps.isKnown())
        Known += Steps.Known * Stride;
      else
        Address = Address + (Steps * LaneValue{static_cast<int64_t>(Stride)});
    Address.Known = static_cast<int64_t>(Known + Address.Known);
  }
  return Result;
}

WarpValue WarpValues::evaluateLoad(const Instruction &I, const Value &Pointer) {
  if (std::optional<Coordinate> Which = getLoadedCoordinate(I))
    return evaluateCoordinate(*Which, I);
  const Value *Object = getUnderlyingObject(&Pointer, /*MaxLookup=*/0);
  if (isa<AllocaInst>(Object))
    return makeUnknown({Origin::Data, &I}, /*EachLane=*/true);

  // Lanes that read one address together get one value.
  const auto *Arg = dyn_cast<Argument>(Object);
  bool IsArgument = Arg && Arg->hasPointeeInMemoryValueAttr();
  unsigned Time = IsArgument ? 0 : ++UnknownsMade;
  bool IsBase = I.getType()->isPointerTy();
  const WarpValue &Address = get(&Pointer);
  WarpValue Result = forLanes(&Address, [&](unsigned Lane) {
    return LaneValue::unknown(hash_combine(Time, Address[Lane].hash()),
                              IsBase ? ArrayBaseZeros : 0);
  });
  bool IsCommon = Address.Lanes.size() == 1;
  if (IsBase && IsCommon)
    Result.From = {Origin::ArrayBase, &I};
  else if (IsArgument && IsCommon)
    Result.From = {Origin::Argument, Arg};
  else
    Result.From = {Origin::Data, &I};
  return Result;
}

/// Folds a pure operation on known integers, or else names its result.
WarpValue WarpValues::evaluateOther(Instruction &I, Operands Ops) const {
  bool Folds = getBits(I) != 0 && isa<IntrinsicInst>(I);
  WarpValue Result = forLanes(Ops, [&](unsigned Lane) -> LaneValue {
    hash_code Identity = hash_value(&I);
    SmallVector<Constant *, 4> Constants;
    for (auto [Op, Use] : zip(Ops, I.operands())) {
      Identity = hash_combine(Identity, (*Op)[Lane].hash());
      if (Folds && (*Op)[Lane].isKnown() && Use->getType()->isIntegerTy())
        Constants.push_back(
            ConstantInt::getSigned(Use->getType(), (*Op)[Lane].Known));
    }
    if (auto *Call = dyn_cast<CallBase>(&I);
        Folds && Constants.size() == Ops.size())
      if (auto *Folded = dyn_cast_if_present<ConstantInt>(
              ConstantFoldCall(Call, Call->getCalledFunction(), Constants)))
        return {Folded->getSExtValue()};
    return LaneValue::unknown(Identity);
  });
  if (Result.From.What <= Origin::ArrayBase)
    Result.From = {Origin::Opaque, &I};
  return Result;
}

WarpValue WarpValues::evaluateCall(CallBase &Call, Operands Ops) {
  if (std::optional<Coordinate> Which = T.getCoordinate(Call))
    return evaluateCoordinate(*Which, Call);
  if (auto Sites = getAccessSites(Call, T); Sites.size() == 1)
    return evaluateLoad(Call, *Sites.front().Pointer);

  Sameness Result = Call.doesNotAccessMemory() && !Call.isConvergent()
                        ? Sameness::SameOperands
                        : Sameness::None;
  if (std::optional<Operation> Described = T.describe(Call))
    Result = Described->Result;
  if (Result == Sameness::SameOperands)
    return evaluateOther(Call, Ops);
  Origin From = {Origin::Opaque, &Call};
  for (const WarpValue *Op : Ops)
    if (Op->From.What == Origin::Data)
      From = {Origin::Data, Op->From.Source};
  return makeUnknown(From, /*EachLane=*/Result == Sameness::None);
}

WarpValue WarpValues::evaluate(Instruction &I, Operands Ops) {
  if (auto *Call = dyn_cast<CallBase>(&I))
    return evaluateCall(*Call, Ops.take_front(Call->arg_size()));
  if (auto *Load = dyn_cast<LoadInst>(&I))
    return evaluateLoad(I, *Load->getPointerOperand());
  if (I.mayReadFromMemory())
    return makeUnknown({Origin::Data, &I}, /*EachLane=*/true);
  unsigned Bits = getBits(I);
  if (Bits == 0 ||
      any_of(I.operands(), [](const Use &Op) { return getBits(*Op) == 0; }))
    return evaluateOther(I, Ops);

  const WarpValue &A = *Ops.front();
  const WarpValue &B = *Ops.back();
  if (auto *GEP = dyn_cast<GEPOperator>(&I))
    return evaluateAddress(*GEP, Ops);
  if (auto *Compare = dyn_cast<ICmpInst>(&I))
    return forLanes(Ops, [&](unsigned Lane) {
      return applyCompare(Compare->getPredicate(), A[Lane], B[Lane]);
    });
  if (isa<SelectInst>(I))
    return forLanes(Ops, [&](unsigned Lane) {
      if (!A[Lane].isKnown())
        return either(A[Lane].hash(), B[Lane], (*Ops[1])[Lane]);
      return A[Lane].Known != 0 ? (*Ops[1])[Lane] : B[Lane];
    });
  if (isa<CastInst, FreezeInst>(I))
    return forLanes(Ops, [&, From = getBits(*I.getOperand(0))](unsigned Lane) {
      return applyResize(A[Lane], From, Bits, isa<SExtInst>(I));
    });
  if (!isa<BinaryOperator>(I))
    return evaluateOther(I, Ops);

  const auto *Or = dyn_cast<PossiblyDisjointInst>(&I);
  unsigned Opcode = Or && Or->isDisjoint() ? +Instruction::Add : I.getOpcode();
  WarpValue Result = forLanes(Ops, [&](unsigned Lane) {
    return applyBinary(Opcode, A[Lane], B[Lane], Bits);
  });
  Result.From.IsStride |= Opcode == Instruction::Mul && !Result.From.Varies;
  return Result;
}

void WarpValues::execute(Instruction &I, LaneMask Active) {
  SmallVector<const WarpValue *, 4> Ops;
  for (const Value *Op : I.operand_values())
    Ops.push_back(&get(Op));
  WarpValue Result = evaluate(I, Ops);
  Result.settle(Active);
  // A known value divided by zero or shifted too far has no other origin.
  if (Result.From.What == Origin::None && Result.From.Varies)
    Result.From = {Origin::Opaque, &I, /*Varies=*/true};
  set(&I, std::move(Result));
}
